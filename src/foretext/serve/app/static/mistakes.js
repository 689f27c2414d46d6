// The likely mistakes in the text. In a pause, the part that is in view is sent to be checked. No key waits for that.

import { byId, notify, plural } from "./dom.js";
import { box, editor } from "./editor.js";
import { receive, send, server } from "./server.js";
import { settings } from "./settings.js";
import * as underlines from "./underlines.js";

const PAUSE = 350; // ms
const MARGIN = 2000; // units that are checked on each side of the view
const EDGE = 300; // units beside a cut, where a sentence may lack its other half
const MOST = 20_000;
const REACH = 60; // units that hold a word
const IN_WORD = String.raw`[\p{L}\p{M}\p{N}'’-]`;
const [WORD_END, WORD_START] = [`${IN_WORD}*$`, `^${IN_WORD}*`].map((source) => new RegExp(source, "u"));

let mistakes = []; // in order, each {from, to, written, replacements}
let asked = { id: 0 }; // the last request, with the `changes` to the text since
let keeping = []; // what the writer has kept, until the server has it
let typingAt = null; // the caret, while it is in the word that was last changed
let on = false;
let secret = false;
let waiting;

export const found = () => mistakes;

/** The letters on both sides of a place, as [from, to]. */
function wordAt(place) {
  const [before, after] = [editor.text.slice(Math.max(place - REACH, 0), place), editor.text.slice(place, place + REACH)];
  return [place - WORD_END.exec(before)[0].length, place + WORD_START.exec(after)[0].length];
}

/** The mistakes after a change. One that it alters is gone, and so is one that it adds letters to. */
function shifted(list, { at, removed, inserted }) {
  const [end, shift] = [at + removed.length, inserted.length - removed.length];
  const opensApart = inserted && !WORD_START.exec(inserted)[0];
  const endsApart = inserted && !WORD_END.exec(inserted.slice(-2))[0];
  return list.flatMap((mistake) => {
    const { from, to } = mistake;
    if (to < at || (to === at && opensApart)) return [mistake];
    return from > end || (from === end && endsApart) ? [{ ...mistake, from: from + shift, to: to + shift }] : [];
  });
}

function checkSoon() {
  clearTimeout(waiting);
  if (on) waiting = setTimeout(check, PAUSE);
}

/** What was true of the text may no longer be, as after a change of language. */
export function checkAgain() {
  asked.outdated = true;
  checkSoon();
}

function check() {
  underlines.draw(mistakes);
  if (!server.connected || byId("desk").hidden) return;
  const [top, bottom] = underlines.inView();
  const from = Math.max(top - MARGIN, 0);
  const to = Math.min(bottom + MARGIN, from + MOST, editor.text.length);
  let text = editor.text.slice(from, to);
  const open = typingAt === null ? null : wordAt(typingAt);
  // Half a word at the end of its line would make the words before it look wrong.
  if (open && open[0] >= from && open[1] <= to && (editor.text[open[1]] ?? "\n") === "\n") {
    text = text.slice(0, open[0] - from) + " ".repeat(open[1] - open[0]) + text.slice(open[1] - from);
  }
  const sure = [from && from + EDGE, to < editor.text.length ? to - EDGE : to];
  const same = text === asked.text && from === asked.from && String(open) === String(asked.open);
  if (same && !asked.outdated && !asked.changes.length && !keeping.length) return;
  asked = { id: asked.id + 1, from, text, open, sure, changes: [], kept: keeping.length };
  send("check", { id: asked.id, text, keep: keeping });
}

/** An answer is for the text as it was asked about, so it goes through each change that has been made since. */
function take({ id, mistakes: answer, problem }) {
  if (problem) notify(problem, true);
  if (id !== asked.id || !on) return;
  keeping = keeping.slice(asked.kept);
  if (keeping.length) return; // This answer would bring their underlines back.
  const offsets = [asked.from]; // of each code point, which is what the server counts
  for (const character of asked.text) offsets.push(offsets.at(-1) + character.length);
  let [start, end] = asked.sure;
  let fresh = answer
    .map((each) => ({ from: offsets[each.start], to: offsets[each.end], replacements: each.replacements }))
    .filter(({ from, to }) => from >= start && to <= end);
  for (const change of asked.changes) {
    const moved = (place) => Math.max(place + change.inserted.length - change.removed.length, change.at);
    [start, end] = [change.at < start ? moved(start) : start, change.at <= end ? moved(end) : end];
    fresh = shifted(fresh, change);
  }
  const known = new Set(mistakes.map(({ from }) => from));
  const open = typingAt === null ? null : wordAt(typingAt);
  const beingTyped = ({ from, to }) => open && from < open[1] && to > open[0];
  fresh = fresh.filter((each) => !beingTyped(each));
  for (const each of fresh) each.written = editor.text.slice(each.from, each.to);
  mistakes = [...mistakes.filter(({ to }) => to <= start), ...fresh, ...mistakes.filter(({ from }) => from >= end)];
  underlines.draw(mistakes);
  announce(fresh.filter(({ from }) => !known.has(from)));
}

function announce(added) {
  if (!added.length) return;
  const what = added.length === 1 ? `Likely mistake: ${added[0].written}` : plural(added.length, "likely mistake");
  byId("mistakes-said").textContent = `${what}. ${foretextClient.MODIFIER}+M mends.`;
}

/** The writer means what they wrote. */
export function keep({ from, written }) {
  keeping.push({ written, before: editor.text.slice(Math.max(from - REACH, 0), from), learning: !secret });
  mistakes = mistakes.filter((each) => each.from !== from);
  check();
}

function start() {
  on = settings.underline;
  [mistakes, asked, typingAt] = [[], { id: asked.id + 1 }, box.selectionEnd];
  byId("mend").hidden = !on;
  byId("mistakes-said").textContent = "";
  underlines.reset(on);
  checkSoon();
}

receive("checked", take);
editor.addEventListener("load", start);
editor.addEventListener("change", ({ detail: change }) => {
  if (!on) return;
  typingAt = box.selectionEnd;
  asked.changes?.push(change);
  mistakes = shifted(mistakes, change);
  underlines.follow(change);
  underlines.draw(mistakes, true);
  checkSoon();
});
editor.addEventListener("move", () => {
  if (typingAt === null || typingAt === box.selectionEnd) return;
  const [from, to] = wordAt(typingAt);
  if (from <= box.selectionEnd && box.selectionEnd <= to) return;
  typingAt = null;
  checkSoon();
});
new ResizeObserver(checkSoon).observe(box);
box.addEventListener("scroll", checkSoon);
server.addEventListener("status", checkAgain);
server.addEventListener("secret", ({ detail }) => (secret = detail));
addEventListener("settings", () => on === settings.underline || start());
