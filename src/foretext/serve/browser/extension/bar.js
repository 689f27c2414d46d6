// The bar by the cursor. Its words come from the writer's profile, so the page must learn nothing from it.
//
// A closed shadow root hides its elements, but not its text: a page could search that with window.find, measure it,
// or see which of its own fonts the letters load. So the words are painted on canvases, in slots of a fixed size.
"use strict";

const SLOT = { width: 112, height: 40, most: 5 }; // px, and how many there are where the frame is wide enough
const STYLE = `
  :host { all: initial !important; display: contents !important; }
  :host::before, :host::after { content: none !important; }
  .scratch { position: fixed; top: 0; left: 0; width: 0; height: 0; overflow: hidden; visibility: hidden; }
  .scratch > div { box-sizing: border-box; }
  [popover] {
    inset: auto; margin: 0; padding: 0; overflow: hidden; direction: ltr; user-select: none; white-space: nowrap;
    background: light-dark(#ffffff, #1c2221); line-height: 0;
    border: 1px solid light-dark(#868f8c, #6b7875); border-radius: 8px; box-shadow: 0 2px 10px #0003;
  }
  button { margin: 0; padding: 0; border: 0; background: none; color: light-dark(#1b2220, #e9eeec); cursor: pointer; }
  button:first-child:enabled, button:enabled:hover { background: light-dark(#e0efeb, #1d3833); }
  button + button { box-shadow: -1px 0 light-dark(#dddcd5, #323b39); }
  button:disabled { cursor: default; }
  canvas { display: block; width: ${SLOT.width}px; height: ${SLOT.height}px; pointer-events: none; }
`;

class Bar {
  host = document.createElement("div"); // A custom element could be defined by the page, and so opened.
  scratch = Object.assign(document.createElement("div"), { className: "scratch" });
  buttons;
  #panel = Object.assign(document.createElement("div"), { popover: "manual", role: "group", lang: "en" });
  #left = -Infinity;
  #inTheWay = false;

  constructor(signal) {
    const slots = Math.min(Math.max(Math.floor((innerWidth - 2 * GAP) / SLOT.width), 1), SLOT.most);
    this.buttons = Array.from({ length: slots }, (_, slot) => {
      const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, disabled: true });
      button.ariaKeyShortcuts = `${foretextClient.MODIFIER}+${slot + 1}`;
      button.append(document.createElement("canvas"));
      return button;
    });
    this.#panel.ariaLabel = "Word suggestions";
    this.#panel.append(...this.buttons);
    const style = Object.assign(document.createElement("style"), { textContent: STYLE });
    this.host.attachShadow({ mode: "closed" }).append(style, this.scratch, this.#panel);
    // To the page, a press here would be one outside its editor, which often closes that.
    for (const name of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "touchstart", "touchend"]) {
      this.#panel.addEventListener(name, (event) => event.stopPropagation());
    }
    this.#panel.addEventListener("mousedown", (event) => event.preventDefault());
    signal.addEventListener("abort", () => this.host.remove());
  }

  get visible() {
    return this.#panel.matches(":popover-open");
  }

  /** Whether the bar stays away although it has words. */
  withheld(field) {
    const place = this.#inTheWay && field.read();
    return Boolean(place) && !(place.before + place.selected + place.after).trim();
  }

  /** Show the labels that the client has given the buttons. */
  draw(state, field, edits) {
    this.#panel.dataset.state = state;
    if (state === "waiting") return;
    this.follow(field);
    const dark = [field.element, field.element.parentElement].some((each) => each && this.#hasLightText(each));
    this.#panel.style.colorScheme = dark ? "dark" : "light";
    const { color } = getComputedStyle(this.buttons[0]);
    this.buttons.forEach((button, slot) => {
      Object.assign(button, { ariaLabel: button.value, lang: edits[slot]?.language ?? "" });
      paint(button.firstChild, button.value, slot + 1, color);
    });
  }

  /** Stay by the cursor, or hide if that is out of view or there is nothing to offer. */
  follow(field) {
    if (this.buttons.every((button) => button.disabled)) return this.hide();
    const home = homeFor(field.element);
    if (this.host.parentNode !== home) home.append(this.host);
    const [caret, box] = [field.caret(this.scratch), field.element.getBoundingClientRect()];
    const middle = (caret.top + caret.bottom) / 2;
    const fillsFrame = field.element === document.body; // whose box may be shorter than its text
    if (middle < 0 || middle > innerHeight || (!fillsFrame && (middle < box.top || middle > box.bottom))) {
      return this.hide();
    }
    if (!this.visible) this.#panel.showPopover(); // in the top layer, where no ancestor can clip or fade it
    const size = { width: this.#panel.offsetWidth, height: this.#panel.offsetHeight };
    const { left, top, cost } = placeBar(size, caret, field.element, this.host, this.#left);
    // Until they have begun, the writer is reading, and in a chat the newest message is just above the field.
    this.#inTheWay = cost > 0;
    if (this.withheld(field)) return this.hide();
    this.#left = left;
    const sharp = (length) => `${Math.round(length * devicePixelRatio) / devicePixelRatio}px`;
    Object.assign(this.#panel.style, { left: sharp(left), top: sharp(top) });
  }

  hide() {
    if (this.visible) this.#panel.hidePopover();
  }

  /** A page's background may be a picture, or an ancestor's, but its text always has a colour that stands out on it. */
  #hasLightText(element) {
    this.scratch.style.color = `oklab(from ${getComputedStyle(element).color} l 0 0)`;
    return parseFloat(getComputedStyle(this.scratch).color.slice("oklab(".length)) > 0.65;
  }
}

/** Outside a modal dialog nothing can be clicked, and a click outside a popover closes it. */
function homeFor(element) {
  for (let node = element; node; node = node.assignedSlot ?? node.parentElement ?? node.getRootNode().host) {
    if (node !== element && node.matches(":modal, :popover-open")) return node;
  }
  return document.documentElement;
}

function paint(canvas, label, number, color) {
  const [width, height, margin] = [SLOT.width, SLOT.height, 14];
  const context = canvas.getContext("2d", { willReadFrequently: true }); // This keeps so small a job off the GPU.
  const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== pixels.width) Object.assign(canvas, pixels);
  context.reset();
  if (!label) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { fillStyle: color, textAlign: "center", textBaseline: "middle" });
  const room = width - margin - 4;
  context.font = "16px system-ui";
  if (context.measureText(label).width > room) context.font = "13px system-ui";
  const lines = context.measureText(label).width > room ? inTwoLines(label) : [label];
  lines.forEach((text, row) => {
    context.fillText(text, margin + room / 2, height / 2 + 1 + 15 * (row - (lines.length - 1) / 2), room);
  });
  Object.assign(context, { font: "10px system-ui", globalAlpha: 0.7 });
  context.fillText(number, margin / 2 + 1, 9);
}

/** Broken at the space nearest its middle. A word alone is left whole, and is painted narrower. */
function inTwoLines(label) {
  const distance = ({ index }) => Math.abs(index - label.length / 2);
  const [space] = [...label.matchAll(/ /g)].sort((one, other) => distance(one) - distance(other));
  return space ? [label.slice(0, space.index), label.slice(space.index + 1)] : [label];
}
