// The toolbar button's popup. The host keeps every choice, in the writer's settings file.

const LEARNING = {
  on: "Only sentences that you type here are learned, and they stay on this computer.",
  paused: "Your profile is paused, so nothing is learned. Run “foretext profile on” to go on.",
  off: "Your profile is off, so nothing is learned. Run “foretext profile on” to start one.",
  damaged: "Your profile is damaged, so it is not used. Run “foretext profile off” to set it aside.",
  private: "Nothing is learned in a private window.",
};
const { MODIFIER, slotKey } = foretextClient;
const byId = (id) => document.getElementById(id);
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
// The browser's own pages have no content script, and neither has one that was open before the extension was loaded.
const address = await chrome.tabs.sendMessage(tab.id, "address", { frameId: 0 }).catch(() => "");
let options;

async function update(change = {}) {
  const { problem, outdated, ...reply } = await chrome.runtime.sendMessage({ address, change });
  Object.assign(byId("problem"), { textContent: problem || outdated || "", hidden: !problem && !outdated });
  byId("outdated").hidden = !outdated;
  if (!problem) options = reply;
  if (options) show();
}

function show() {
  const { site, on, allowed, profile, languages, included, neural, neuralProblem } = options;
  byId("here").hidden = !site;
  byId("elsewhere").hidden = Boolean(site);
  byId("site").textContent = site === "file:" ? "In local files" : `On ${site}`;
  byId("on").checked = on;
  Object.assign(byId("allowed"), { checked: allowed && !tab.incognito, disabled: !on || tab.incognito });
  byId("learning").textContent = LEARNING[tab.incognito ? "private" : profile];
  byId("choices").hidden = false;
  if (!byId("languages").firstChild) byId("languages").append(...Object.entries(included).map(languageChoice));
  for (const box of byId("languages").querySelectorAll("input")) box.checked = languages.includes(box.value);
  byId("neural").textContent = neural && neuralProblem ? `The neural model is not in use. ${neuralProblem}` : "";
  showBar(options.bar);
}

function showBar(bar) {
  byId("bar").hidden = false;
  for (const control of byId("bar").elements) {
    control[control.type === "checkbox" ? "checked" : "value"] = bar[control.name];
  }
  const [first, last] = [0, (bar.slots || 5) - 1].map((slot) => slotKey(slot, bar.keys).full);
  byId("help").textContent = [
    `Click a word, or press ${first === last ? first : `${first} to ${last}`}.`,
    bar.keys === "digits" ? `To start a number, hold ${MODIFIER}.` : "",
    bar.speak ? `${MODIFIER}+0 reads them all.` : "",
    "Esc hides the bar.",
  ].join(" ");
}

function languageChoice([code, name]) {
  const label = Object.assign(document.createElement("label"), { lang: code });
  label.append(Object.assign(document.createElement("input"), { type: "checkbox", value: code }), name);
  return label;
}

for (const name of ["on", "allowed"]) {
  byId(name).addEventListener("change", () => update({ [name]: byId(name).checked }));
}
const menus = byId("bar").elements;
menus.keys.options[0].text = `${MODIFIER}+digit`;
for (let slots = 1; slots <= 9; slots++) menus.slots.add(new Option(slots));
byId("bar").addEventListener("change", ({ target: { name, type, checked, value } }) => {
  const chosen = type === "checkbox" ? checked : value;
  update({ bar: { [name]: name === "slots" ? Number(chosen) : chosen } });
});
byId("outdated").firstChild.addEventListener("click", () => chrome.runtime.reload());
// The host ignores an empty choice, so the last language stays.
byId("languages").addEventListener("change", ({ target: { value, checked } }) => {
  const others = options.languages.filter((code) => code !== value && code in options.included);
  update({ languages: checked ? [...others, value] : others });
});
await update();
