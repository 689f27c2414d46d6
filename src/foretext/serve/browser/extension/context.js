// The message being answered: the subject, and the text that is on the screen above and below a field.
//
// The rule goes by what the writer can see, so it knows no site. It never enters a frame, and the only field that it
// reads is the subject.
"use strict";

const MOST_CONTEXT = { all: 4000, below: 1000, subject: 200 }; // UTF-16 units
const SMALLEST_LINE = 6; // px
const FAINTEST = 0.1; // of opacity
const SUBJECT = /\b(subject|betreff|asunto|objet|sujet)/; // in the included languages
const MENUS = "nav, [role=navigation], [role=toolbar], [role=menu], [role=menubar], [role=tablist], [role=listbox]";
const NOT_A_MESSAGE = `${BUTTONS}, ${MENUS}, ${PICTURES}, input, select, textarea, [role=textbox]`;

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
const isTransparent = (colour) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);

/** An element's children as they are drawn, which for a web component are not its own. */
function drawnChildren(element) {
  const assigned = element.assignedNodes?.() ?? [];
  return assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

/** `host` is the bar's element, which may lie over a message. What is just above the field comes last. */
function contextOf(field, host) {
  const survey = new Survey(field, host);
  const { top } = field.getBoundingClientRect();
  const paragraphs = survey.paragraphs.filter(({ text }) => text.trim()).sort((one, other) => one.top - other.top);
  const joined = (chosen) => paragraphs.filter(chosen).map(({ text }) => text.trim()).join("\n");
  const [nearest] = survey.subjects.sort((one, other) => Math.abs(one.top - top) - Math.abs(other.top - top));
  const subject = nearest?.text.slice(0, MOST_CONTEXT.subject) ?? "";
  const below = joined((each) => each.top >= top).slice(0, MOST_CONTEXT.below);
  const messages = `${below}\n${joined((each) => each.top < top)}`.trim();
  return `${subject}\n${messages.slice(subject.length + 1 - MOST_CONTEXT.all)}`.trim().toWellFormed();
}

/** One walk over what is on the screen in a field's dialog, or else in its page. */
class Survey {
  paragraphs = []; // each {text, top}
  subjects = []; // the same
  #field;
  #host;
  #column;
  #ancestors = new Set();
  #paragraph = null;

  constructor(field, host) {
    [this.#field, this.#host, this.#column] = [field, host, field.getBoundingClientRect()];
    let scope = field;
    while (parentOf(scope) && !scope.matches("dialog, [role=dialog]")) this.#ancestors.add((scope = parentOf(scope)));
    const dark = getComputedStyle(scope).colorScheme.includes("dark");
    this.#visit(scope, dark ? "" : "rgb(255, 255, 255)", false);
  }

  /** `background` is the colour behind the element, if that is known. */
  #visit(element, background, besideField) {
    const style = getComputedStyle(element);
    if (!this.#ancestors.has(element)) {
      if (element === this.#field || element === this.#host || isConcealed(style)) return;
      if (this.#isAway(element, besideField)) return;
      if (element.localName === "input") this.#noteSubject(element);
      if (element.isContentEditable || element.matches(NOT_A_MESSAGE)) return;
    }
    if (!isTransparent(style.backgroundColor)) background = style.backgroundColor;
    if (style.backgroundImage !== "none") background = "";
    const legible = style.visibility === "visible" && !isTransparent(style.color) && style.color !== background;
    const wanted = legible && !element.closest("label"); // A label is no message, but may hold the subject's field.
    const breaks = element.localName === "br" || !/^(inline|contents|ruby)/.test(style.display);
    if (breaks) this.#paragraph = null;
    for (const child of drawnChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) this.#visit(child, background, this.#ancestors.has(element));
      else if (child.nodeType === Node.TEXT_NODE && wanted) this.#noteText(child, element, style);
    }
    if (breaks) this.#paragraph = null;
  }

  /** Off the screen, or a pane to one side of the field, such as the list of other conversations. */
  #isAway(element, besideField) {
    const { left, right, top, bottom, height } = element.getBoundingClientRect();
    if (!height) return false; // Its children may be anywhere.
    if (besideField && (right <= this.#column.left || left >= this.#column.right)) return true;
    return top >= innerHeight || Math.max(bottom, top + element.scrollHeight) <= 0;
  }

  #noteSubject(input) {
    if (!isForProse(input) || !SUBJECT.test(namesOf(input).join(" "))) return;
    const box = input.getBoundingClientRect();
    if (this.#shows(input, box)) this.subjects.push({ text: input.value, top: box.top });
  }

  #noteText(node, parent, style) {
    const text = /pre|break-spaces/.test(style.whiteSpace) ? node.data : node.data.replace(/\s+/g, " ");
    if (text.trim()) {
      const line = [...rangeOver(node, 0, node.length).getClientRects()].find((each) => this.#shows(parent, each));
      if (!line) return;
      if (!this.#paragraph) this.paragraphs.push((this.#paragraph = { text: "", top: line.top }));
    }
    if (this.#paragraph) this.#paragraph.text += text;
  }

  /** A hit test misses whatever is clipped, covered or scrolled away, however the page did it. */
  #shows(element, { left, top, width, height }) {
    if (height < SMALLEST_LINE) return false;
    const hit = elementAt(document, left + width / 2, top + height / 2, this.#host);
    return hit === element || (element.localName === "slot" && hit?.getRootNode() === element.getRootNode());
  }
}

/** Whether a style keeps all that is in an element from being read. */
function isConcealed(style) {
  return style.display === "none" || style.opacity < FAINTEST || style.filter.includes("blur") || showsDots(style);
}
