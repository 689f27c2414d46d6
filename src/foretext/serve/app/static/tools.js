// The buttons under the text, and the keyboard shortcuts.

import { all, byId, notify } from "./dom.js";
import { finish, learn, startNew } from "./draft.js";
import { box, editor } from "./editor.js";
import { mendNext } from "./mending.js";
import { replying } from "./replying.js";
import { client } from "./suggestions.js";

const { APPLE, MODIFIER, modified } = foretextClient;

async function copy() {
  if (!editor.text) return notify("There is nothing to copy yet.");
  finish();
  try {
    await navigator.clipboard.writeText(editor.text);
  } catch {
    // A page served over plain HTTP to another device has no navigator.clipboard.
    const { selectionStart, selectionEnd } = box;
    box.select();
    const copied = document.execCommand("copy");
    box.setSelectionRange(selectionStart, selectionEnd);
    if (!copied) return notify("The browser refused. Select the text and copy it yourself.");
  }
  notify("Copied.");
}

/** Reads the selection, or else everything. */
function speak() {
  const button = byId("speak");
  if (button.ariaPressed === "true") {
    button.ariaPressed = "false";
    return speechSynthesis.cancel();
  }
  const text = editor.text.slice(box.selectionStart, box.selectionEnd) || editor.text;
  if (!text.trim()) return notify("There is nothing to read yet.");
  const voice = foretextClient.chooseVoice(box.lang);
  if (!voice) return notify("This device has no voice of its own. Install one in the system’s speech settings.", true);
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
  utterance.onend = utterance.onerror = () => (button.ariaPressed = "false");
  button.ariaPressed = "true";
  speechSynthesis.speak(utterance);
  learn(" ");
}

const TOOLS = { undo: () => editor.undo(), redo: () => editor.redo(), mend: mendNext, copy, speak, clear: startNew };
for (const [id, run] of Object.entries(TOOLS)) byId(id).addEventListener("click", run);
// An edit takes the focus to the text, where a second Enter would be typed.
for (const id of ["undo", "redo"]) byId(id).addEventListener("click", ({ detail }) => detail || byId(id).focus());
byId("tools").addEventListener("mousedown", (event) => event.preventDefault());
window.speechSynthesis?.getVoices(); // starts loading them

function shortcut(event) {
  const { code, altKey, ctrlKey, metaKey, shiftKey } = event;
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : code.replace("Key", "").toLowerCase();
  if ((APPLE ? metaKey : ctrlKey) && !altKey && ["z", "y"].includes(key)) {
    return key === "y" || shiftKey ? TOOLS.redo : TOOLS.undo;
  }
  const run = modified(event) && !shiftKey && { c: copy, m: mendNext, r: speak }[key];
  return run && event.repeat ? () => {} : run; // a key held down too long acts once
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229 || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") byId("notice").textContent = "";
  if (byId("desk").hidden) return;
  if (event.target === replying && event.key !== "Escape") return; // It has the browser's own undo.
  if (event.target !== box) client.shortcut(event);
  const run = event.key === "Escape" ? () => box.focus() : shortcut(event);
  if (!run) return;
  event.preventDefault();
  run();
});

for (const key of all("kbd.modifier")) key.textContent = MODIFIER;
for (const key of all("kbd.command")) key.textContent = APPLE ? "⌘" : "Ctrl";
