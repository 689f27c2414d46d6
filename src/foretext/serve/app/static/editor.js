// The text box: every change to it, the spaces around a picked word, and undo.

import { History, difference } from "./changes.js";
import { byId } from "./dom.js";

const HUGS_LEFT = /^[.,!?;:…%)\]}”’،؛؟।۔。、]/u;
const NEEDS_NO_SPACE = /(^|[\s\p{Ps}\p{Pi}¿¡/–—-]|\p{L}['’]|(^|[\s\p{Ps}])["'*_]+)$/u;
const CLOSES = /^([\p{Pe}\p{Pf}.,!?;:…،؛؟।۔。、-]|["'](?![\p{L}\p{N}]))/u;
const LONGEST_COMMAND = 500; // execCommand keeps the caret in view and the layout incremental, but is slow in bulk

export const box = byId("text");

/** Fires "change" after each edit, and "move" whenever the text before the caret may be different. */
class Editor extends EventTarget {
  text = ""; // reading box.value copies the whole document
  version = 0;
  composing = false;
  history = new History();
  #applying = false;
  #space = null; // the place just after a space that a pick supplied

  constructor() {
    super();
    box.addEventListener("beforeinput", (event) => this.#before(event));
    box.addEventListener("input", (event) => this.#applying || this.#typed(event.inputType ?? ""));
    box.addEventListener("compositionstart", () => (this.composing = true));
    box.addEventListener("compositionend", () => (this.composing = false));
    document.addEventListener("selectionchange", () => this.#applying || this.#emit("move"));
  }

  /** Equal places have the same text and selection. */
  get place() {
    return `${this.version} ${box.selectionStart} ${box.selectionEnd}`;
  }

  before(length) {
    return this.text.slice(Math.max(box.selectionStart - length, 0), box.selectionStart);
  }

  /** Start afresh, with no history. */
  load(text, caret) {
    box.value = text;
    this.text = box.value;
    box.setSelectionRange(caret, caret);
    if (caret === text.length) box.scrollTop = box.scrollHeight;
    this.version += 1;
    this.history = new History();
    this.#emit("move");
  }

  /** Put `word` in place of the `typed` units before the caret, and of any selection. */
  pick(word, typed) {
    const from = box.selectionStart - typed;
    const to = box.selectionEnd;
    const after = this.text.slice(to, to + 2);
    const lead = typed || NEEDS_NO_SPACE.test(this.before(8)) ? "" : " ";
    const trail = word.endsWith("'") || CLOSES.test(after) ? "" : " ";
    const reused = trail && after.startsWith(" ") ? 1 : 0;
    if (this.text.slice(from, from + typed).includes("’")) word = word.replaceAll("'", "’");
    const saved = Math.max([...(lead + word + trail)].length - [...this.before(typed)].length - reused - 1, 0);
    this.#step(from, to + reused, lead + word + trail, "pick", saved);
    this.#space = trail ? this.place : null;
  }

  clear() {
    if (this.text) this.#step(0, this.text.length, "", "clear", 0);
  }

  undo() {
    const step = this.history.done.pop();
    if (!step) return;
    this.history.undone.push(step);
    this.#replace(step.at, step.at + step.inserted.length, step.removed, "history", -(step.saved ?? 0));
    if (step.caret !== undefined) box.setSelectionRange(step.caret, step.caret);
  }

  redo() {
    const step = this.history.undone.pop();
    if (!step) return;
    this.history.done.push(step);
    this.#replace(step.at, step.at + step.removed.length, step.inserted, "history", step.saved ?? 0);
  }

  #before(event) {
    const { inputType, data } = event;
    if (this.#applying || !event.cancelable) return;
    if (inputType === "historyUndo" || inputType === "historyRedo") {
      event.preventDefault();
      return inputType === "historyUndo" ? this.undo() : this.redo();
    }
    if (inputType !== "insertText" || !data || this.#space !== this.place) return;
    const caret = box.selectionStart;
    if (data === " ") {
      event.preventDefault(); // typed from habit: it is there already
      this.#space = null;
    } else if (HUGS_LEFT.test(data)) {
      event.preventDefault();
      const stays = /\S/.test(this.text.charAt(caret));
      this.#step(caret - 1, caret, stays ? `${data} ` : data, "mark", stays ? 0 : -1);
      if (stays) this.#space = this.place;
    }
  }

  #typed(inputType) {
    const text = box.value;
    const change = difference(this.text, text, box.selectionEnd);
    if (!change.removed && !change.inserted) return;
    const typing = /^insert(Text|CompositionText|FromComposition|ReplacementText|LineBreak)$/.test(inputType);
    const kind = typing ? "type" : change.inserted ? "paste" : "delete";
    this.history.add(change, kind);
    this.#changed(text, change, kind, 0);
  }

  #step(from, to, inserted, kind, saved) {
    const removed = structuredClone(this.text.slice(from, to));
    this.history.add({ at: from, removed, inserted, saved, caret: box.selectionStart }, kind);
    this.#replace(from, to, inserted, kind, saved);
  }

  #replace(from, to, inserted, kind, saved) {
    const removed = this.text.slice(from, to);
    this.#applying = true;
    if (this.composing) box.blur(); // ends the composition, as Android has one open for every word
    box.focus();
    box.setSelectionRange(from, to);
    const short = inserted && inserted.length < LONGEST_COMMAND;
    if (!(short && document.execCommand("insertText", false, inserted))) box.setRangeText(inserted, from, to, "end");
    this.#applying = false;
    this.#changed(box.value, { at: from, removed, inserted }, kind, saved);
  }

  #changed(text, change, kind, saved) {
    this.text = text;
    this.version += 1;
    this.#emit("move");
    this.#emit("change", { ...change, kind, saved });
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const editor = new Editor();
