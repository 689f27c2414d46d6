// The writer's choices, and the browser's storage. Nothing is stored until they change something.

import { all } from "./dom.js";

const KEY = "foretext.settings";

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
  Object.assign(settings, { theme: "system", large: false, digits: false, keep: false }, recall("localStorage", KEY));
  apply();
}

for (const input of all("[data-setting]")) {
  input.addEventListener("change", () => {
    settings[input.name] = input.type === "radio" ? input.value : input.checked;
    store("localStorage", KEY, settings);
    apply();
  });
}
addEventListener("storage", (event) => event.key === KEY && load());
load();
