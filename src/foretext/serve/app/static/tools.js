// The buttons under the text, and the keyboard shortcuts.

import { all, byId, notify, setText } from "./dom.js";
import { learn, startNew } from "./draft.js";
import { box, editor } from "./editor.js";
import { settings } from "./settings.js";
import { pick, slots } from "./suggestions.js";

const APPLE = /Mac|iP/.test(navigator.platform); // where Alt types characters
const MODIFIER = APPLE ? "Control" : "Alt";

async function copy() {
  if (!editor.text) return notify("There is nothing to copy yet.");
  learn(true);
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

/** Reads the selection, or else everything. A voice that is not on the device would send the text away. */
function speak() {
  const button = byId("speak");
  if (button.ariaPressed === "true") {
    button.ariaPressed = "false";
    return speechSynthesis.cancel();
  }
  const text = editor.text.slice(box.selectionStart, box.selectionEnd) || editor.text;
  if (!text.trim()) return notify("There is nothing to read yet.");
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  const spoken = (voice) => voice.lang.startsWith(navigator.language.slice(0, 2));
  const voice = voices.find((each) => each.default) ?? voices.find(spoken) ?? voices[0];
  if (!voice) return notify("This device has no voice of its own. Install one in the system’s speech settings.", true);
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
  utterance.onend = utterance.onerror = () => (button.ariaPressed = "false");
  button.ariaPressed = "true";
  speechSynthesis.speak(utterance);
  learn(true);
}

const TOOLS = { undo: () => editor.undo(), redo: () => editor.redo(), copy, speak, clear: startNew };
for (const [id, run] of Object.entries(TOOLS)) byId(id).addEventListener("click", run);
byId("tools").addEventListener("mousedown", (event) => event.preventDefault());
window.speechSynthesis?.getVoices(); // starts loading them

function shortcut(event) {
  const { code, altKey, ctrlKey, metaKey, shiftKey } = event;
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : code.replace("Key", "").toLowerCase();
  if ((APPLE ? metaKey : ctrlKey) && !altKey && ["z", "y"].includes(key)) {
    return key === "y" || shiftKey ? TOOLS.redo : TOOLS.undo;
  }
  if (metaKey || shiftKey) return null;
  const modified = APPLE ? ctrlKey && !altKey : altKey && !ctrlKey; // both together are AltGr
  const digit = /^Digit([1-8])$/.exec(code)?.[1];
  const swapped = settings.digits && event.target === box; // the key alone picks, and with the modifier it types
  let run = modified && { c: copy, r: speak }[key];
  if (digit && swapped && modified) run = () => document.execCommand("insertText", false, digit);
  else if (digit && (modified || (swapped && !altKey && !ctrlKey && event.key === digit))) {
    run = () => slots[digit - 1].checkVisibility() && pick(slots[digit - 1]);
  }
  return run && event.repeat ? () => {} : run; // a key held down too long acts once
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229 || byId("confirm").open) return;
  if (event.key === "Escape") byId("notice").textContent = "";
  if (byId("desk").hidden) return;
  const run = event.key === "Escape" ? () => box.focus() : shortcut(event);
  if (!run) return;
  event.preventDefault();
  run();
});

function describeKeys() {
  setText(byId("hint"), `${settings.digits ? "A number key" : `${MODIFIER} and a number`} picks a suggestion`);
  slots.forEach((slot, index) => (slot.ariaKeyShortcuts = `${MODIFIER}+${index + 1}`));
  for (const key of all("kbd.modifier")) key.textContent = MODIFIER;
  for (const key of all("kbd.command")) key.textContent = APPLE ? "⌘" : "Ctrl";
}
addEventListener("settings", describeKeys);
describeKeys();
