// The draft: kept across reloads, with a record of which parts were written while the profile was on.

import { byId, notify, plural, setText } from "./dom.js";
import { box, editor } from "./editor.js";
import { without, withChange } from "./ranges.js";
import { post, server } from "./server.js";
import { recall, settings, store } from "./settings.js";
import { client } from "./suggestions.js";

const KEY = "foretext.draft";
const SAVE_AFTER = 400; // ms without a key
const LEARN_AFTER = 800;
const LONGEST_LESSON = 20_000; // past this, what has been learned is not sent again

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// The profile counts nothing twice under one `id`. `fresh` holds the ranges that may be learned under this one, and
// `taught` those that were learned under earlier ones. A draft is never changed, only replaced.
const blank = (saved = 0) => ({ id: newId(), fresh: [], taught: [], saved });
const tabs = new BroadcastChannel(KEY);
const otherSide = new WeakMap(); // a step of the history -> the draft that undoing it, or redoing it, brings back
let draft = blank();
let cleared = null; // the last text that was removed whole, with its draft
let edited = false; // since the last save
let learning = false;
let offered = ""; // the last lesson sent
let reloading = false; // which finishes nothing, in the browsers that tell it from leaving
let warned = false;
let saving, waiting;

// Keeping

/** Only a tab that was written in replaces the kept draft, which may be another tab's and newer. */
function save(keeping = edited) {
  clearTimeout(saving);
  edited = false;
  const { text } = editor;
  const spaces = client.spaces.list().filter(([before]) => text.includes(before));
  const record = { ...draft, text, caret: box.selectionStart, spaces };
  const stored =
    store("sessionStorage", KEY, text || cleared ? { ...record, cleared } : null) &&
    (!(settings.keep && keeping) || store("localStorage", KEY, text ? record : null));
  if (!stored && !warned) notify("The browser cannot keep this draft. Copy it before you reload.", true);
  warned = !stored;
}

export function restore() {
  const kept = recall("sessionStorage", KEY) ?? (settings.keep ? recall("localStorage", KEY) : null);
  if (typeof kept?.text !== "string") return editor.load(box.value, box.value.length);
  const { text, caret, spaces = [], cleared: earlier = null, ...rest } = kept;
  [draft, cleared] = [{ ...blank(), ...rest }, earlier];
  for (const space of spaces) client.spaces.note(...space);
  editor.load(text, caret, cleared ? stepsSinceCleared(text) : []);
  showSaved();
}

/** A history in which Undo still leads back to the text that was cleared. */
function stepsSinceCleared(text) {
  const clearing = { at: 0, removed: cleared.text, inserted: "", kind: "clear" };
  const writing = { at: 0, removed: "", inserted: text, kind: "paste" };
  otherSide.set(clearing, cleared.draft).set(writing, { ...draft, fresh: [], taught: [] });
  return text ? [clearing, writing] : [clearing];
}

function wipe() {
  clearTimeout(saving);
  [draft, cleared, edited, offered] = [blank(), null, false, ""];
  for (const [before] of client.spaces.list()) client.spaces.note(before);
  editor.load("", 0);
  for (const area of ["sessionStorage", "localStorage"]) store(area, KEY, null);
  showSaved();
}

export function eraseDrafts() {
  wipe();
  tabs.postMessage("erase");
}

function showSaved() {
  setText(byId("saved"), `${plural(draft.saved, "key")} saved`);
}

// Tracking

function track(change) {
  const { removed, inserted, kind, step } = change;
  if (kind === "history") {
    const other = otherSide.get(step);
    otherSide.set(step, draft);
    draft = other;
    if (cleared?.draft === draft) cleared = null;
    return;
  }
  if (!otherSide.has(step)) otherSide.set(step, draft);
  if (!editor.text && (kind === "clear" || /\S\s/.test(removed))) {
    cleared = { text: removed, draft };
    draft = blank(draft.saved);
    return;
  }
  const written = learning && (kind === "type" || kind === "pick");
  const saved = kind === "pick" ? Math.max([...inserted].length - [...removed].length - 1, 0) : 0;
  const [fresh, taught] = [withChange(draft.fresh, change, written), withChange(draft.taught, change, false)];
  draft = { id: draft.id, fresh, taught, saved: draft.saved + saved };
}

// Learning

/**
 * Offer the fresh text to the profile, which takes its whole sentences. Resolves to the number of words learned.
 * `ending` is what the text is taken to end in. With none, the sentence that holds the caret is left out. A space
 * finishes a last sentence that has its stop, and a line break finishes any.
 */
export async function learn(ending = "") {
  clearTimeout(waiting);
  if (!learning || !draft.fresh.length) return 0;
  const [{ text }, taken, cut] = [editor, draft, ending ? -1 : box.selectionStart];
  const passages = draft.fresh
    .flatMap(([from, to]) => (from < cut && cut < to ? [[from, cut], [cut, to]] : [[from, to]]))
    .map(([from, to]) => ({
      before: text.slice(Math.max(from - 40, 0), from),
      text: text.slice(from, to) + (to >= text.trimEnd().length ? ending : ""),
    }));
  // Letters alone finish no sentence, so they do not make the lesson a new one.
  const lesson = draft.id + passages.map((passage) => passage.text.replace(/(?<=\s)\S*$/, "")).join("\0");
  if (lesson === offered) return 0;
  offered = lesson;
  const response = await post("draft", { id: draft.id, passages }, { quiet: true, lasting: Boolean(ending) });
  if (!response) return void (offered = "");
  const length = passages.reduce((sum, passage) => sum + passage.text.length, 0);
  if (length > LONGEST_LESSON && draft === taken && text[cut - 1] === "\n") {
    draft = { ...blank(draft.saved), taught: [...draft.taught, ...draft.fresh].sort(([a], [b]) => a - b) };
    save();
  }
  return (await response.json()).words;
}

/** The writer is done with the text as it stands. */
export const finish = () => learn("\n");

export function learnAll() {
  draft = { ...draft, fresh: without([0, editor.text.length], draft.taught) };
  save();
  return finish();
}

export function startNew() {
  finish();
  editor.clear();
}

function learnSoon() {
  clearTimeout(waiting);
  waiting = setTimeout(learn, LEARN_AFTER);
}

editor.addEventListener("change", ({ detail: change }) => {
  track(change);
  showSaved();
  edited = true;
  clearTimeout(saving);
  saving = setTimeout(save, SAVE_AFTER);
});
editor.addEventListener("move", learnSoon);
server.addEventListener("status", learnSoon);
server.addEventListener("profile", ({ detail: state }) => {
  learning = state === "on";
  byId("learning").hidden = !learning;
});
for (const name of ["copy", "cut"]) {
  box.addEventListener(name, () => {
    const { selectionStart: start, selectionEnd: end } = box;
    if (start < end && end >= editor.text.trimEnd().length) finish();
  });
}
tabs.addEventListener("message", wipe);
byId("keep").addEventListener("change", () => (settings.keep ? editor.text && save(true) : store("localStorage", KEY, null)));
addEventListener("pageswap", ({ activation }) => (reloading = activation?.navigationType === "reload"));
addEventListener("pagehide", () => {
  save();
  if (!reloading) finish();
});
// A phone may never say that it has closed a hidden page, but the writer may also be back in mid-word.
document.addEventListener("visibilitychange", () => {
  save();
  if (document.hidden) learn(" ");
});
