// The draft: kept across reloads, with a record of which parts were written while the profile was on.

import { byId, notify, plural, setText } from "./dom.js";
import { box, editor } from "./editor.js";
import { context, setContext } from "./replying.js";
import { post, server } from "./server.js";
import { recall, settings, store } from "./settings.js";
import { client } from "./suggestions.js";

const { Typed } = foretextClient;
const KEY = "foretext.draft";
const SAVE_AFTER = 400; // ms without a key
const LEARN_AFTER = 800;
const LONGEST_LESSON = 20_000; // past this, what has been learned is not sent again

// A draft is what was typed and the keys saved. It is never changed, only replaced.
const blank = (saved = 0) => ({ typed: new Typed(), saved });
// In storage it is one flat record.
const flat = ({ typed, saved }) => ({ ...typed, saved });
const revived = (record) => ({ typed: new Typed(record), saved: record.saved ?? 0 });
const tabs = new BroadcastChannel(KEY);
const otherSide = new WeakMap(); // a step of the history -> the draft that undoing it, or redoing it, brings back
let draft = blank();
let cleared = null; // the last text that was removed whole, with its flat draft
let edited = false; // since the last save
let learning = false;
let secret = false; // whether the message being answered asks for one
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
  const record = { ...flat(draft), text, caret: box.selectionStart, spaces };
  const stored =
    store("sessionStorage", KEY, text || cleared ? { ...record, cleared } : null) &&
    (!(settings.keep && keeping) || store("localStorage", KEY, text ? record : null));
  if (!stored && !warned) notify("The browser cannot keep this draft. Copy it before you reload.", true);
  warned = !stored;
}

export function restore() {
  const kept = recall("sessionStorage", KEY) ?? (settings.keep ? recall("localStorage", KEY) : null);
  if (typeof kept?.text !== "string") return editor.load(box.value, box.value.length);
  [draft, cleared] = [revived(kept), kept.cleared ?? null];
  for (const space of kept.spaces ?? []) client.spaces.note(...space);
  editor.load(kept.text, kept.caret, cleared ? stepsSinceCleared(kept.text) : []);
  showSaved();
}

/** A history in which Undo takes back a word at a time, as ever, and then brings back the text that was cleared. */
function stepsSinceCleared(text) {
  const clearing = { at: 0, removed: cleared.text, inserted: "", kind: "clear" };
  otherSide.set(clearing, revived(cleared.draft));
  const words = [...text.matchAll(/\S+\s*|\s+/g)];
  return [clearing, ...words.map((word) => ({ at: word.index, removed: "", inserted: word[0], kind: "type" }))];
}

function wipe() {
  clearTimeout(saving);
  [draft, cleared, edited, offered] = [blank(), null, false, ""];
  for (const [before] of client.spaces.list()) client.spaces.note(before);
  editor.load("", 0);
  setContext("");
  for (const area of ["sessionStorage", "localStorage"]) store(area, KEY, null);
  showSaved();
}

export function eraseDrafts() {
  wipe();
  tabs.postMessage("erase");
}

function showSaved() {
  setText(byId("saved"), `${plural(Math.max(draft.saved, 0), "key")} saved`);
}

// Tracking

/** A pick costs one key. Its space is saved later, if the next word comes with it. */
function keysSaved({ kind, removed, inserted }) {
  if (kind === "pick") return Math.max([...inserted].length - [...removed].length, 0) - 1;
  return Number(kind === "type" && /^ \S/.test(inserted));
}

function track(change) {
  const { removed, inserted, kind, step } = change;
  if (kind === "history") {
    const other = otherSide.get(step) ?? { ...draft, typed: draft.typed.changed(change, false) };
    otherSide.set(step, draft);
    draft = other;
    if (cleared?.draft.id === draft.typed.id) cleared = null;
    return;
  }
  if (!otherSide.has(step)) otherSide.set(step, draft);
  if (!editor.text && (kind === "clear" || /\S\s/.test(removed))) {
    cleared = { text: removed, draft: flat(draft) };
    draft = blank(draft.saved);
    return;
  }
  const written = learning && !secret && (kind === "type" || kind === "pick");
  draft = { typed: draft.typed.changed(change, written), saved: draft.saved + keysSaved(change) };
}

// Learning

/**
 * Offer the fresh text to the profile, which takes its whole sentences. Resolves to the number of words learned.
 * `ending` is as for Typed's `passages`. With none, the writer is still at work at the caret.
 */
export async function learn(ending = "") {
  clearTimeout(waiting);
  const [{ text }, { typed }, caret] = [editor, draft, ending ? -1 : box.selectionStart];
  if (!learning || !typed.fresh.length) return 0;
  const passages = typed.passages(text, ending, caret, context());
  // Letters alone finish no sentence, so they do not make the lesson a new one.
  const lesson = JSON.stringify([typed.id, passages.map((part) => ({ ...part, text: part.text.replace(/(?<=\s)\S*$/, "") }))]);
  if (lesson === offered) return 0;
  offered = lesson;
  const response = await post("draft", { id: typed.id, passages }, { quiet: true, lasting: Boolean(ending) });
  if (!response) return void (offered = "");
  const length = passages.reduce((sum, passage) => sum + passage.text.length, 0);
  const allLearned = draft.typed === typed && text[caret - 1] === "\n" && caret >= typed.fresh.at(-1)[1];
  if (length > LONGEST_LESSON && allLearned) {
    draft = { ...draft, typed: typed.learned() };
    save();
  }
  return (await response.json()).words;
}

/** The writer is done with the text as it stands. */
export const finish = () => learn("\n");

export function learnAll() {
  draft = { ...draft, typed: draft.typed.whole(editor.text) };
  save();
  return finish();
}

export function startNew() {
  finish();
  editor.clear();
  setContext("");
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
  byId("learning").hidden = !learning || secret;
});
// The message may be gone by the time the draft is finished, as after a reload, so the draft itself must remember.
server.addEventListener("secret", ({ detail }) => {
  secret = detail;
  byId("learning").hidden = !learning || secret;
  if (!secret || !draft.typed.fresh.length) return;
  learn(); // This takes back what the reply taught before the message came.
  draft = { ...draft, typed: new Typed({ ...draft.typed, fresh: [] }) };
  save();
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
