// The text box, as a field for the shared client, with an undo history of its own.

import { History } from "./history.js";
import { byId } from "./dom.js";

const LONGEST_COMMAND = 500; // execCommand keeps the layout incremental, but is slow in bulk

export const box = byId("text");

/**
 * Fires "change" after each edit, with the change, its kind and its `step` in the history; and "move" whenever the text
 * or the caret may be different. The kinds are type, pick, paste, delete, clear and history. "load" is for a new text.
 */
class Editor extends EventTarget {
  element = box;
  multiline = true;
  caret = foretextClient.boxCaret(box);
  text = ""; // reading box.value copies the whole document
  history = new History();
  #applying = false;
  #composing = false;

  constructor() {
    super();
    // In the capture phase, these come before the client's listeners, which read the text.
    box.addEventListener("beforeinput", (event) => this.#before(event), true);
    box.addEventListener("input", (event) => this.#applying || this.#typed(event.inputType ?? ""), true);
    box.addEventListener("compositionstart", () => (this.#composing = true), true);
    box.addEventListener("compositionend", () => (this.#composing = false), true);
    document.addEventListener("selectionchange", () => this.#applying || this.#emit("move"));
  }

  read(reach) {
    return foretextClient.around(this.text, box.selectionStart, box.selectionEnd, reach);
  }

  replace(back, forward, text, kind) {
    this.#step(box.selectionStart - back, box.selectionEnd + forward, text, kind);
  }

  /** Replace a part that may be far from the caret, which goes to `caretAfter`, and on Undo to `caret`. */
  mend(from, to, inserted, caret, caretAfter) {
    const change = { at: from, removed: structuredClone(this.text.slice(from, to)), inserted };
    this.#apply(change, "pick", this.history.add({ ...change, caret, caretAfter }, "pick"), caretAfter);
  }

  stepBack() {
    const caret = box.selectionEnd - 1;
    box.setSelectionRange(caret, caret);
    this.history.done.at(-1).caretAfter = caret;
  }

  /** Start afresh. Undo can take back the `steps`, which led to this text. */
  load(text, caret, steps = []) {
    box.value = text;
    this.text = box.value;
    box.setSelectionRange(caret, caret);
    if (caret === text.length) box.scrollTop = box.scrollHeight;
    this.history = Object.assign(new History(), { done: steps });
    this.#emit("load");
    this.#emit("move");
  }

  clear() {
    if (this.text) this.#step(0, this.text.length, "", "clear");
    else box.focus();
  }

  undo() {
    const step = this.history.done.pop();
    if (!step) return;
    this.history.undone.push(step);
    this.#apply({ at: step.at, removed: step.inserted, inserted: step.removed }, "history", step, step.caret);
  }

  redo() {
    const step = this.history.undone.pop();
    if (!step) return;
    this.history.done.push(step);
    this.#apply(step, "history", step, step.caretAfter);
  }

  #before(event) {
    const run = { historyUndo: this.undo, historyRedo: this.redo }[event.inputType];
    if (!run || this.#applying || !event.cancelable) return;
    event.preventDefault();
    run.call(this);
  }

  #typed(inputType) {
    const text = box.value;
    const change = foretextClient.difference(this.text, text, box.selectionEnd);
    if (!change.removed && !change.inserted) return;
    const typing = /^insert(Text|CompositionText|FromComposition|ReplacementText|LineBreak)$/.test(inputType);
    const kind = typing ? "type" : change.inserted ? "paste" : "delete";
    this.text = text;
    this.#changed(change, kind, this.history.add(change, kind));
  }

  #step(from, to, inserted, kind) {
    const change = { at: from, removed: structuredClone(this.text.slice(from, to)), inserted };
    this.#apply(change, kind, this.history.add({ ...change, caret: box.selectionEnd }, kind));
  }

  #apply({ at, removed, inserted }, kind, step, caret = at + inserted.length) {
    const end = at + removed.length;
    if (this.#composing) box.blur(); // ends the composition, as Android has one open for every word
    box.focus();
    this.#applying = true;
    box.setSelectionRange(at, end);
    this.text = this.text.slice(0, at) + inserted + this.text.slice(end);
    if (!(inserted && inserted.length < LONGEST_COMMAND && document.execCommand("insertText", false, inserted))) {
      box.setRangeText(inserted, at, end, "end");
      box.dispatchEvent(new InputEvent("input"));
    }
    if (box.selectionEnd !== caret) box.setSelectionRange(caret, caret);
    this.#applying = false;
    this.#changed({ at, removed, inserted }, kind, step);
  }

  #changed(change, kind, step) {
    this.#emit("change", { ...change, kind, step });
    this.#emit("move");
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const editor = new Editor();
