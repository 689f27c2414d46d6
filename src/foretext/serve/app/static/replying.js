// The "Replying to" box. Its text lives only in this page: it is in no draft, and in none of the browser's storage.

import { byId } from "./dom.js";
import { editor } from "./editor.js";

/** Fires "input" whenever its text changes. */
export const replying = byId("replying");
export const context = () => foretextClient.asContext(replying.value);

const otherSide = new WeakMap(); // a step that cleared the text -> the message that undoing or redoing it brings back

export function setContext(text) {
  replying.value = text;
  replying.dispatchEvent(new Event("input"));
}

editor.addEventListener("change", ({ detail: { kind, step } }) => {
  if (kind !== "clear" && !otherSide.has(step)) return;
  const other = otherSide.get(step) ?? "";
  otherSide.set(step, replying.value);
  setContext(other);
});
