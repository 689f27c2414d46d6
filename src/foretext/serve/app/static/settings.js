// The choices that belong to this browser, and the browser's storage. Nothing is stored until they change something.

import { all } from "./dom.js";

const KEY = "foretext.settings";
const DEFAULTS = { theme: "system", large: false, keep: false, underline: true, rows: 10, languages: [], bar: {} };

/** `area` is "localStorage" or "sessionStorage". A browser may refuse either. */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(key));
  } catch {
    return null;
  }
}

/** Null removes it. Returns whether that worked. */
export function store(area, key, value) {
  try {
    value === null ? window[area].removeItem(key) : window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const settings = {};

function apply() {
  Object.assign(document.documentElement.dataset, { theme: settings.theme, large: settings.large });
  for (const input of all("[data-setting]")) {
    input.checked = input.type === "radio" ? settings[input.name] === input.value : settings[input.name];
  }
  dispatchEvent(new Event("settings"));
}

function load() {
  Object.assign(settings, DEFAULTS, recall("localStorage", KEY));
  apply();
}

export function choose(name, value) {
  settings[name] = value;
  store("localStorage", KEY, settings);
  apply();
}

for (const input of all("[data-setting]")) {
  input.addEventListener("change", () => choose(input.name, input.type === "radio" ? input.value : input.checked));
}
addEventListener("storage", (event) => event.key === KEY && load());
load();
