// The draft: kept across reloads, with a record of which parts were written while the profile was on.

import { byId, notify, plural, setText } from "./dom.js";
import { box, editor } from "./editor.js";
import { post, server } from "./server.js";
import { recall, settings, store } from "./settings.js";

const KEY = "foretext.draft";
const SAVE_AFTER = 400; // ms without a key
const LEARN_AFTER = 800;
const LONGEST_LESSON = 20_000; // past this, what has been learned is not sent again

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const tabs = new BroadcastChannel(KEY);
// `fresh` holds the [from, to) ranges that may be learned, in order.
let draft = { id: newId(), fresh: [], saved: 0 };
let learning = false;
let offered = ""; // the last lesson sent
let warned = false;
let saving, waiting;

function save() {
  clearTimeout(saving);
  saving = null;
  const record = editor.text ? { ...draft, text: editor.text, caret: box.selectionStart } : null;
  const stored = store("sessionStorage", KEY, record) && (!settings.keep || store("localStorage", KEY, record));
  if (!stored && !warned) notify("The browser cannot keep this draft. Copy it before you reload.", true);
  warned = !stored;
}

function showSaved() {
  setText(byId("saved"), `${plural(Math.max(draft.saved, 0), "key")} saved`);
}

function track({ at, removed, inserted, kind }) {
  const [end, shift] = [at + removed.length, inserted.length - removed.length];
  const unpicked = kind === "history" && draft.fresh.some(([from, to]) => removed && from <= at && end <= to);
  const written = learning && (["type", "pick", "mark"].includes(kind) || (unpicked && !/\s\S/.test(inserted)));
  const pieces = [
    ...draft.fresh.map(([from, to]) => [from, Math.min(to, at)]),
    [at, written ? at + inserted.length : at],
    ...draft.fresh.map(([from, to]) => [Math.max(from, end) + shift, to + shift]),
  ];
  draft.fresh = [];
  for (const [from, to] of pieces.filter(([from, to]) => from < to)) {
    if (draft.fresh.at(-1)?.[1] === from) draft.fresh.at(-1)[1] = to;
    else draft.fresh.push([from, to]);
  }
}

/**
 * Offer the fresh text to the profile, which takes the finished sentences. It is cut at the caret, so that the
 * sentence in hand is not one of them. When the writer is `done`, a last stop needs no space after it.
 * Resolves to the number of words learned.
 */
export async function learn(done = false, cut = box.selectionStart) {
  clearTimeout(waiting);
  if (!learning || !server.connected || !draft.fresh.length) return 0;
  const { text, version } = editor;
  const passages = draft.fresh
    .flatMap(([from, to]) => (from < cut && cut < to ? [[from, cut], [cut, to]] : [[from, to]]))
    .map(([from, to]) => ({
      before: text.slice(Math.max(from - 40, 0), from),
      text: text.slice(from, to) + (done && to === text.length ? " " : ""),
    }));
  // Letters alone finish no sentence, so they do not make the lesson a new one.
  const lesson = draft.id + passages.map((passage) => passage.text.replace(/(?<=\s)\S*$/, "")).join("\0");
  if (lesson === offered) return 0;
  offered = lesson;
  const response = await post("draft", { id: draft.id, passages }, { quiet: true });
  if (!response) return void (offered = "");
  const length = passages.reduce((sum, passage) => sum + passage.text.length, 0);
  if (length > LONGEST_LESSON && version === editor.version && text[cut - 1] === "\n") {
    Object.assign(draft, { id: newId(), fresh: [] });
    save();
  }
  return (await response.json()).words;
}

export function learnAll() {
  draft.fresh = editor.text ? [[0, editor.text.length]] : [];
  save();
  return learn(true, -1);
}

export function startNew() {
  learn(true);
  editor.clear();
  draft.id = newId();
}

function wipe() {
  draft = { id: newId(), fresh: [], saved: 0 };
  editor.load("", 0);
  for (const area of ["sessionStorage", "localStorage"]) store(area, KEY, null);
  showSaved();
}

export function eraseDrafts() {
  wipe();
  tabs.postMessage("erase");
}

export function restore() {
  const kept = recall("sessionStorage", KEY) ?? (settings.keep ? recall("localStorage", KEY) : null);
  if (typeof kept?.text === "string") draft = { id: kept.id, fresh: kept.fresh, saved: kept.saved };
  editor.load(kept?.text ?? box.value, kept?.caret ?? box.value.length);
  showSaved();
}

function learnSoon() {
  clearTimeout(waiting);
  waiting = setTimeout(learn, LEARN_AFTER);
}

editor.addEventListener("change", ({ detail: change }) => {
  track(change);
  draft.saved += change.saved;
  showSaved();
  clearTimeout(saving);
  saving = setTimeout(save, SAVE_AFTER);
});
editor.addEventListener("move", learnSoon);
server.addEventListener("status", learnSoon);
server.addEventListener("profile", ({ detail: state }) => {
  learning = state === "on";
  byId("learning").hidden = !learning;
});
tabs.addEventListener("message", wipe);
addEventListener("settings", () => (settings.keep ? editor.text && save() : store("localStorage", KEY, null)));
// An empty tab that was never written in must not remove the draft that another has kept.
const leave = () => (editor.text || saving) && save();
addEventListener("pagehide", leave);
document.addEventListener("visibilitychange", leave);
