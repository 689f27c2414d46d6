// Ask for suggestions after every change, and show them in the bar and the table.

import { byId, element, notify, setText } from "./dom.js";
import { box, editor } from "./editor.js";
import { receive, send, server } from "./server.js";

const WORDS = 5;
const PHRASES = 3;
// After this long (ms) a finger may be on its way to a word, which no event reveals, so a refinement is dropped.
const REFINE_WITHIN = 400;

const bar = byId("bar");
const rows = byId("rows");
const offers = new WeakMap(); // button -> {word, typed, place}
let asked = { id: 0 };
let shown = { time: 0, bar: [] };
let pressed = null; // the offer that was under the pointer when it went down
let modifierHeld = false;

export const slots = Array.from({ length: WORDS + PHRASES }, (_, index) => {
  const slot = element("button", { type: "button", className: index < WORDS ? "word" : "phrase", disabled: true });
  slot.append(element("bdi"), element("kbd", { ariaHidden: "true" }, String(index + 1)));
  slot.ariaHidden = "true";
  return bar.appendChild(slot);
});

export function ask(again = false) {
  if (!server.connected || (!again && asked.place === editor.place)) return;
  asked = { id: asked.id + 1, place: editor.place };
  bar.dataset.state = "waiting";
  send("typed", {
    id: asked.id,
    text: editor.before(server.status.window),
    k: Number(byId("count").value),
    method: byId("method").value,
    compare: location.hash === "#compare",
  });
}

export function explain(word, method) {
  send("chosen", { id: asked.id, word, method });
  byId("why-card").focus();
}

/** A suggestion applies only to the very text and caret that it was made for. */
export function pick(button, offer = offers.get(button)) {
  if (offer?.place === editor.place) editor.pick(offer.word, offer.typed);
}

function fill(button, suggestion) {
  offers.set(button, suggestion && { word: suggestion.word, typed: suggestion.typed, place: asked.place });
  setText(button.firstChild, suggestion?.word ?? "");
}

function showBar(suggestions) {
  slots.forEach((slot, index) => {
    const suggestion = suggestions[index];
    fill(slot, suggestion);
    slot.disabled = !suggestion;
    slot.ariaHidden = suggestion ? null : "true";
    const lengths = (suggestion?.word ?? "").split(" ").map((word) => word.length);
    slot.style.setProperty("--letters", Math.max(...lengths, 1));
  });
  shown.bar = suggestions;
}

function newRow() {
  const cell = (...children) => element("td", {}, ...children);
  return element(
    "tr",
    {},
    cell(element("button", { type: "button", className: "insert" }, element("bdi"))),
    cell(element("div", { className: "amount" }, element("span", { className: "meter" }, element("i")), element("span"))),
    cell(),
    cell(element("button", { type: "button", className: "why" }, "Why?")),
  );
}

function showTable(words) {
  words = words.slice(0, byId("count").value);
  while (rows.children.length > words.length) rows.lastChild.remove();
  words.forEach((suggestion, index) => {
    const [word, amount, order, why] = (rows.children[index] ?? rows.appendChild(newRow())).children;
    const [meter, figure] = amount.firstChild.children;
    fill(word.firstChild, suggestion);
    meter.firstChild.style.width = `${(100 * suggestion.value) / words[0].value}%`;
    setText(figure, suggestion.shown);
    setText(order, String(suggestion.order));
    why.firstChild.ariaLabel = `Why ${suggestion.word}?`;
  });
}

const current = (reply) => reply.id === asked.id && asked.place === editor.place;
const aimedAt = (node) => node.contains(document.activeElement) || (node.matches(":hover") && matchMedia("(hover)").matches);

receive("suggestions", (reply) => {
  if (!current(reply)) return;
  shown = { time: performance.now() };
  showBar([...Array.from({ length: WORDS }, (_, index) => reply.words[index]), ...reply.phrases]);
  showTable(reply.words);
  bar.dir = rows.dir = box.matches(":dir(rtl)") ? "rtl" : "";
  bar.dataset.state = "ready";
  setText(byId("measure"), reply.measure);
  setText(byId("nothing"), reply.words.length ? "" : "Nothing matches. Keep typing, or choose another method.");
  byId("context").replaceChildren(...reply.context.flatMap((token) => [element("bdi", {}, token), " "]));
  server.dispatchEvent(new CustomEvent("profile", { detail: reply.profile }));
});

receive("refined", (reply) => {
  if (!current(reply) || pressed || modifierHeld || performance.now() - shown.time > REFINE_WITHIN) return;
  const kept = slots.slice(0, WORDS).map((slot, index) => aimedAt(slot) && shown.bar[index]);
  const others = reply.words.filter(({ word }) => !kept.some((each) => each?.word === word));
  showBar([...kept.map((each) => each || others.shift()), ...shown.bar.slice(WORDS)]);
  if (!aimedAt(rows)) showTable(reply.words);
  bar.dataset.state = "refined";
});

receive("problem", ({ message }) => notify(message, true));

for (const area of [bar, rows]) {
  area.addEventListener("mousedown", (event) => event.preventDefault()); // the caret and a phone's keyboard stay
  area.addEventListener("pointerdown", (event) => (pressed = offers.get(event.target.closest("button")) ?? null));
  area.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.className === "why") {
      history.pushState(null, "", "#compare");
      dispatchEvent(new Event("hashchange"));
      explain(button.closest("tr").querySelector("bdi").textContent, byId("method").value);
    } else if (button) {
      pick(button, (event.detail && pressed) || undefined);
    }
  });
}
for (const name of ["click", "pointercancel", "contextmenu"]) addEventListener(name, () => (pressed = null));
for (const name of ["keydown", "keyup", "blur"]) {
  addEventListener(name, (event) => (modifierHeld = Boolean(event.altKey || event.ctrlKey)));
}

editor.addEventListener("move", () => ask());
server.addEventListener("offline", () => (bar.dataset.state = "waiting"));
byId("method").addEventListener("change", () => ask(true));
byId("count").addEventListener("input", () => {
  setText(byId("count-shown"), byId("count").value);
  ask(true);
});
byId("comparison").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button) explain(button.dataset.word, button.dataset.method);
});
