// The field of a contenteditable element, whether the browser edits it or an editor such as ProseMirror does.
"use strict";

const UNSEEN = "\u200b\ufeff"; // what editors put in to hold a cursor
const OBJECT = "\ufffc"; // stands for an image or a mention, which no edit may reach into
const UNDO_KNOWN_BY = 32; // units before a mended word, by which its place is known again

/** What a node adds to the text: itself, a line break, an object, nothing, or its children, in a block or inline. */
function roleOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return "text";
  if (node.nodeType !== Node.ELEMENT_NODE) return "none";
  if (node.localName === "br") return "break";
  const { display } = getComputedStyle(node);
  if (display === "none") return "none";
  const inline = /^(inline|contents|ruby)/.test(display);
  if (node.localName === "img" || !node.isContentEditable) {
    const decoration = node.matches("[data-slate-placeholder], .ProseMirror-widget") || !node.offsetWidth;
    return decoration || !inline ? "none" : "object";
  }
  return inline ? "inline" : "block";
}

/** The parts of the text on one side of a point, nearest first. Each has its `text`, and some a `node` or `edge`. */
function* partsFrom(root, container, offset, forward) {
  const [next, first] = forward ? ["nextSibling", "firstChild"] : ["previousSibling", "lastChild"];
  let [parent, node] = [container, container.childNodes[forward ? offset : offset - 1]];
  if (container.nodeType === Node.TEXT_NODE) {
    yield forward ? textPart(container, offset, container.length) : textPart(container, 0, offset);
    [parent, node] = [container.parentNode, container[next]];
  }
  while (node || parent !== root) {
    const role = roleOf(node ?? parent);
    if (role === "block") yield { text: "\n", edge: true };
    if (!node) [parent, node] = [parent.parentNode, parent[next]];
    else if (role === "block" || role === "inline") [parent, node] = [node, node[first]];
    else {
      if (role === "text") yield textPart(node, 0, node.length);
      else if (role !== "none") yield { text: role === "break" ? "\n" : OBJECT };
      node = node[next];
    }
  }
}

function textPart(node, from, to) {
  const collapses = !/pre|break-spaces/.test(getComputedStyle(node.parentNode).whiteSpace);
  const indentation = collapses && !/[^ \t\n]/.test(node.data) && !rangeOver(node, 0, node.length).getClientRects()[0];
  let text = indentation ? "" : node.data.slice(from, to).replace(collapses ? /[\u00a0\t\n]/g : /\u00a0/g, " ");
  for (const unit of UNSEEN) text = text.replaceAll(unit, "");
  return { text, node, from, to };
}

function rangeOver(node, from, to) {
  const range = document.createRange();
  range.setStart(node, from);
  range.setEnd(node, to);
  return range;
}

/** At least `most` units of the text on one side of a point, if there are so many. */
function textFrom(root, container, offset, forward, most) {
  const texts = [];
  let [length, edge] = [0, false];
  // The edges of blocks that meet are one line break. One that ends a block only holds its last line open.
  for (const part of partsFrom(root, container, offset, forward)) {
    if (part.edge) {
      if (forward && !edge && texts.at(-1) === "\n") length -= texts.pop().length;
      edge = true;
    } else if (part.text) {
      const added = edge && (forward || part.text !== "\n") ? ["\n", part.text] : [part.text];
      texts.push(...added);
      [length, edge] = [length + added.join("").length, false];
      if (length >= most) break;
    }
  }
  return (forward ? texts : texts.reverse()).join("");
}

/** The point that is `units` of text away from another, or null if anything but text lies between. */
function pointAt(root, container, offset, forward, units) {
  if (!units) return [container, offset];
  for (const { text, node, from, to } of partsFrom(root, container, offset, forward)) {
    if (!node) break;
    if (units > text.length) {
      units -= text.length;
      continue;
    }
    let place = forward ? from : to;
    while (units) if (!UNSEEN.includes(node.data[forward ? place++ : --place])) units -= 1;
    return [node, place];
  }
  return null;
}

/** The units that two words start with, which can stay with their formatting. Each is left a letter to exchange. */
function sharedStart(old, text) {
  const [one, other] = [[...old].slice(0, -1), [...text].slice(0, -1)];
  const differs = one.findIndex((letter, index) => letter !== other[index]);
  return one.slice(0, differs < 0 ? one.length : differs).join("").length;
}

function richField(element, signal) {
  // Chromium keeps a selection for each shadow root.
  const selection = () => element.getRootNode().getSelection?.() ?? getSelection();
  const selected = () => {
    const range = selection()?.rangeCount ? selection().getRangeAt(0) : null;
    return range && element.contains(range.commonAncestorContainer) ? range : null;
  };
  const before = (range, most) => textFrom(element, range.startContainer, range.startOffset, false, most);
  const after = (range, most) => textFrom(element, range.endContainer, range.endOffset, true, most);

  /** An editor follows the selection by an event, which the browser would send only after the text was changed. */
  function select(start, end) {
    selection().removeAllRanges(); // also ends the browser's step of undo
    selection().setBaseAndExtent(...start, ...end);
    document.dispatchEvent(new Event("selectionchange"));
  }

  /** As a key does: an editor may take the event and change its own state, or else the browser changes the text. */
  function insert(text) {
    const targetRanges = [new StaticRange(selected())];
    const details = { inputType: "insertText", data: text, targetRanges, bubbles: true, cancelable: true };
    if (!element.dispatchEvent(new InputEvent("beforeinput", { ...details, composed: true }))) return;
    document.execCommand("insertText", false, text);
  }

  /** Editors turn lines into paragraphs when they are pasted. Returns whether one did. */
  function paste(text) {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const details = { clipboardData, dataType: "text/plain", data: text }; // the last two are Firefox's way
    return !element.dispatchEvent(new ClipboardEvent("paste", { ...details, bubbles: true, cancelable: true }));
  }

  /** Put the cursor some units after the selection. */
  function stepOver(units) {
    const range = selected();
    const point = range && pointAt(element, range.endContainer, range.endOffset, true, units);
    if (point) select(point, point);
  }

  // Undo leaves the cursor at the letters that it restores, where the next key would spoil them.
  let undoable = null; // the text up to the end of the letters that were last replaced, and from there to the cursor
  function followUndo() {
    const range = undoable && selected();
    if (!range) return;
    const { head, rest } = undoable;
    if (!(before(range, head.length) + range).replaceAll("\u00a0", " ").endsWith(head)) return;
    if (!after(range, rest.length).startsWith(rest)) return;
    undoable = null;
    stepOver(rest.length);
  }
  document.addEventListener("selectionchange", () => queueMicrotask(followUndo), { signal });

  return {
    element,
    multiline: false, // What Enter does is the editor's to say.

    read(reach = foretextClient.AFTER) {
      const range = selected();
      if (!range) return null;
      const { BEFORE } = foretextClient;
      const [head, tail] = [before(range, BEFORE).slice(-BEFORE), after(range, reach).slice(0, reach)];
      return { before: head, selected: range.toString().replaceAll("\u00a0", " "), after: tail };
    },

    replace(back, forward, text) {
      const range = selected();
      // Letters that are already right stay, with their formatting, so that most picks only insert.
      const typed = back ? before(range, back).slice(-back) : "";
      const kept = range.collapsed && text.length > back && text.startsWith(typed) ? back : 0;
      const start = pointAt(element, range.startContainer, range.startOffset, false, back - kept);
      const end = pointAt(element, range.endContainer, range.endOffset, true, forward);
      if (!start || !end) return;
      select(start, end);
      if (!(text.includes("\n") && paste(text.slice(kept)))) insert(text.slice(kept));
      const left = selected();
      if (left?.collapsed) select([left.endContainer, left.endOffset], [left.endContainer, left.endOffset]);
    },

    replaceBehind(back, length, text) {
      const range = selected();
      const line = before(range, back + UNDO_KNOWN_BY);
      const [old, rest] = [line.slice(-back).slice(0, length), line.slice(-back).slice(length)];
      const kept = sharedStart(old, text);
      const start = pointAt(element, range.startContainer, range.startOffset, false, back - kept);
      const end = start && pointAt(element, ...start, true, length - kept);
      if (!end) return;
      undoable = null;
      select(start, end);
      insert(text.slice(kept));
      queueMicrotask(() => {
        stepOver(rest.length);
        undoable = { head: line.slice(0, line.length - rest.length).slice(-length - UNDO_KNOWN_BY), rest };
      });
    },

    /** Some editors change the page only in a microtask. */
    stepBack: () => queueMicrotask(() => selection().modify("move", "backward", "character")),

    whole() {
      const range = selected();
      if (!range) return null;
      const cursor = rangeOver(range.endContainer, range.endOffset, range.endOffset);
      const head = before(cursor, LONGEST_DRAFT + 1);
      const text = head + after(cursor, LONGEST_DRAFT + 1 - head.length);
      return text.length > LONGEST_DRAFT ? null : { text, caret: head.length };
    },

    caret() {
      const { endContainer: node, endOffset: offset } = selected() ?? { endContainer: element, endOffset: 0 };
      const [rectangle] = [...rangeOver(node, offset, offset).getClientRects()].slice(-1);
      if (rectangle?.height) return rectangle;
      // In an empty line, a range has no rectangle.
      const beside = node.childNodes[offset] ?? node;
      const holder = beside.nodeType === Node.ELEMENT_NODE ? beside : beside.parentElement;
      const { left, top } = holder.getBoundingClientRect();
      return { left, top, bottom: top + 1.3 * parseFloat(getComputedStyle(holder).fontSize) };
    },
  };
}
