// The bar of suggestions: its slots, and its settings. The owner's are kept by the server, which shares them with the
// browser extension. A guest's stay in the browser.

import { all, byId, element, setText } from "./dom.js";
import { fitWithin, setLabel } from "./labels.js";
import { post, server } from "./server.js";
import { choose, settings } from "./settings.js";

const { MODIFIER, SCALES, SETTINGS, slotKey } = foretextClient;
const MOST_SLOTS = 9;
const wide = matchMedia("(width >= 40rem)");
const controls = all("[data-bar]");
let saving = Promise.resolve(); // changes take effect in the order of the writer's choices
let unsaved = 0;

/** Fires "configure" when its settings or its number of slots may have changed. */
export const bar = byId("bar");

export const slots = Array.from({ length: MOST_SLOTS }, () => {
  const parts = [element("bdi"), element("kbd", { ariaHidden: "true" })];
  return bar.appendChild(element("button", { type: "button", disabled: true, ariaHidden: "true" }, ...parts));
});

export const barSettings = () => ({ ...SETTINGS, ...(server.status?.token ? server.status.bar : settings.bar) });
export const slotCount = (wanted) => wanted || (wide.matches ? 8 : 6);

export function showEdits(edits) {
  slots.forEach((slot, index) => {
    const { label = "", kind = "word", language } = edits[index] ?? {};
    setLabel(slot.firstChild, label, language);
    slot.className = kind === "correction" ? "word" : kind;
    slot.ariaHidden = label ? null : "true";
  });
}

/** The slots fill as few rows as they can, evenly. */
function layOut({ slots: wanted, size, keys }) {
  const count = slotCount(wanted);
  const mostColumns = !wide.matches ? 2 : size === "normal" ? 4 : 3;
  const rows = Math.ceil(count / mostColumns);
  for (const [name, value] of Object.entries({ rows, columns: Math.ceil(count / rows), scale: SCALES[size] })) {
    byId("desk").style.setProperty(`--${name}`, value);
  }
  slots.forEach((slot, index) => {
    slot.hidden = index >= count;
    setText(slot.lastChild, slotKey(index, keys).short);
  });
}

function describeKeys({ ghost, keys, slots: wanted, speak }) {
  const [first, last] = [0, slotCount(wanted) - 1].map((slot) => slotKey(slot, keys).full);
  const range = first === last ? first : `${first} to ${last}`;
  setText(byId("hint"), `${ghost ? "Tab takes the grey text. " : ""}Pick with ${range}.`);
  setText(byId("slot-keys"), range);
  const applies = { ghost, speak, digits: keys === "digits" };
  for (const part of all("[data-with]")) part.hidden = !applies[part.dataset.with];
}

function configure() {
  const chosen = barSettings();
  layOut(chosen);
  describeKeys(chosen);
  for (const control of unsaved ? [] : controls) {
    control[control.type === "checkbox" ? "checked" : "value"] = chosen[control.name];
  }
  bar.dispatchEvent(new Event("configure"));
}

function change(changes) {
  if (!server.status?.token) return choose("bar", { ...settings.bar, ...changes });
  unsaved += 1;
  saving = saving.then(async () => {
    if (await post("settings", { bar: changes })) Object.assign(server.status.bar, changes);
    unsaved -= 1;
    configure();
  });
}

for (const control of controls) {
  control.addEventListener("change", () => {
    const { name, type, checked, value } = control;
    change({ [name]: type === "checkbox" ? checked : name === "slots" ? Number(value) : value });
  });
}
server.addEventListener("status", () => {
  // Earlier releases kept one choice of keys, in the browser.
  if (settings.digits) {
    choose("digits", undefined);
    change({ keys: "digits" });
  }
  configure();
});
addEventListener("settings", configure);
wide.addEventListener("change", configure);
setText(byId("chord"), `${MODIFIER} and a number`);
fitWithin(bar, slots[0]);
configure();
