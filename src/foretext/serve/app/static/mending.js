// The menu of a mistake's replacements, which a click, a key or the Mend button opens.

import { byId, element, notify } from "./dom.js";
import { box, editor } from "./editor.js";
import { found, keep } from "./mistakes.js";
import { client } from "./suggestions.js";
import { align } from "./underlines.js";

const TREMOR = 350; // ms after a choice in which a press is taken for part of the same one
const MOST_SHOWN = 5;
const menu = byId("mending");
let shown = null; // {mistake, cursor}
let pressed = null; // the cursor as it was before the pointer went down
let chosenAt = -Infinity;
let width = 0; // of the box, when its lines were last followed

/** The selection, and any space that a pick has left owing there. */
function cursorNow() {
  const { selectionStart: start, selectionEnd: end } = box;
  const { before } = editor.read();
  const space = client.spaces.at(before) && client.spaces.list().findLast(([key]) => before.endsWith(key));
  return { start, end, space };
}

function open(mistake, cursor) {
  const { from, to, written, replacements } = mistake;
  const choice = (label, className, run) => {
    const button = element("button", { type: "button", role: "menuitem", className }, element("bdi", {}, label));
    button.addEventListener("click", () => choose(run));
    return button;
  };
  const replace = (text) => () => {
    const moved = (place) => (place <= from ? place : Math.max(place, to) + text.length - written.length);
    editor.mend(from, to, text, cursor.end, moved(cursor.end));
    box.setSelectionRange(moved(cursor.start), moved(cursor.end));
  };
  const kept = () => {
    keep(mistake);
    box.setSelectionRange(cursor.start, cursor.end);
    notify(`Kept “${written}”.`);
  };
  menu.replaceChildren(
    ...replacements.slice(0, MOST_SHOWN).map((text) => choice(text, "replacement", replace(text))),
    choice("Keep it", "", kept),
  );
  // A screen reader cannot see the line, so it is given the words that lead up to the mistake.
  const lead = editor.text.slice(Math.max(from - 60, 0), from).split("\n").at(-1).split(" ").slice(-4).join(" ").trim();
  Object.assign(menu, { ariaLabel: `Mend “${written}”${lead && `, after “${lead}”`}`, hidden: false, lang: box.lang });
  shown = { mistake, cursor };
  place();
}

/** Put the menu under its word, unless that has been scrolled out of sight. */
function place() {
  const [word, frame] = [shown.mistake.node, box].map((each) => each.getBoundingClientRect());
  if (word.bottom < frame.top || word.top > frame.bottom) return close();
  menu.style.left = "0";
  const left = Math.max(Math.min(word.left - frame.left, frame.width - menu.offsetWidth - 1), 0);
  Object.assign(menu.style, { left: `${left}px`, top: `${word.bottom - frame.top + 6}px` });
}

function reveal({ node }) {
  const [word, frame] = [node, box].map((each) => each.getBoundingClientRect());
  if (word.top < frame.top || word.bottom > frame.bottom) box.scrollTop += word.top - frame.top - frame.height / 3;
  align();
}

/** The lines have been broken afresh, which may have moved the word out of sight. */
function follow() {
  width = box.offsetWidth;
  if (!shown) return;
  reveal(shown.mistake);
  place();
}

function close() {
  if (!shown) return;
  shown = null;
  if (menu.matches(":focus-within")) box.focus();
  menu.hidden = true;
}

function choose(run) {
  const { mistake, cursor } = shown;
  close();
  box.focus();
  if (editor.text.slice(mistake.from, mistake.to) === mistake.written) run();
  const [, kind, spacedMarks] = cursor.space || [];
  client.spaces.note(editor.read().before, kind, spacedMarks);
  client.refresh();
  chosenAt = performance.now();
}

/** Open the menu of the nearest mistake before the cursor, or before the one that is shown, and go to it. */
export function mendNext() {
  const earlier = shown?.mistake.from ?? box.selectionEnd + 1;
  const mistake = found().findLast(({ from }) => from < earlier) ?? found().at(-1);
  if (!mistake?.node?.isConnected) return notify("No mistake is underlined.");
  reveal(mistake);
  const cursor = shown?.cursor ?? cursorNow();
  close();
  open(mistake, cursor);
  menu.firstChild.focus();
}

// The client forgets an owed space when the pointer goes down, so this listens before it does.
addEventListener("pointerdown", ({ target }) => {
  if (target === box) pressed = shown?.cursor ?? cursorNow();
  if (!menu.contains(target) && !byId("mend").contains(target)) close();
}, true);
box.addEventListener("click", ({ clientX: x, clientY: y }) => {
  const hit = ({ left, right, top, bottom }) => left <= x && x <= right && top - 4 <= y && y <= bottom + 4;
  const mistake = found().find(({ node }) => node && [...node.getClientRects()].some(hit));
  if (mistake && box.selectionStart === box.selectionEnd) open(mistake, pressed ?? cursorNow());
});
box.addEventListener("keydown", (event) => /^(Arrow|Home|End|Page|Tab)/.test(event.key) && close());
// A new width may scroll the box before the underlines have it. That is not the writer scrolling the word away.
box.addEventListener("scroll", () => shown && box.offsetWidth === width && place());
for (const name of ["change", "load"]) editor.addEventListener(name, close);
addEventListener("settings", follow);
new ResizeObserver(follow).observe(box); // Observers run in order, so the underlines have their new width by then.
addEventListener("keydown", (event) => event.key === "Escape" && close(), true);
menu.addEventListener("mousedown", (event) => event.preventDefault()); // A phone's keyboard stays.
menu.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !menu.contains(relatedTarget) && close());
menu.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (step || (event.key === "Enter" && event.repeat)) event.preventDefault();
  const choices = [...menu.children];
  if (step) choices.at((choices.indexOf(event.target) + step) % choices.length).focus();
});

// The rest of a double press would land on whatever lay under the menu, or break the line.
for (const name of ["pointerdown", "mousedown", "click", "keydown"]) {
  addEventListener(name, (event) => {
    if (name === "keydown" && event.key !== "Enter") return void (chosenAt = -Infinity);
    if (event.timeStamp - chosenAt > (event.repeat ? 3 * TREMOR : TREMOR)) return;
    if (event.repeat) chosenAt = event.timeStamp;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}
