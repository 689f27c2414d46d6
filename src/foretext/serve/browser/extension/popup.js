// The toolbar button's popup. The host keeps every choice, in the writer's settings file.

const LEARNING = {
  on: "Only sentences that you type here are learned, and they stay on this computer.",
  paused: "Your profile is paused, so nothing is learned. Run “foretext profile on” to go on.",
  off: "Your profile is off, so nothing is learned. Run “foretext profile on” to start one.",
  damaged: "Your profile is damaged, so it is not used. Run “foretext profile off” to set it aside.",
  private: "Nothing is learned in a private window.",
};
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
  const modifier = navigator.platform.startsWith("Mac") ? "Control" : "Alt";
  byId("keys").textContent = `Click a word, or press ${modifier}+1 to ${modifier}+5. Esc hides the bar.`;
}

function languageChoice([code, name]) {
  const label = Object.assign(document.createElement("label"), { lang: code });
  label.append(Object.assign(document.createElement("input"), { type: "checkbox", value: code }), name);
  return label;
}

for (const name of ["on", "allowed"]) {
  byId(name).addEventListener("change", () => update({ [name]: byId(name).checked }));
}
byId("outdated").firstChild.addEventListener("click", () => chrome.runtime.reload());
// The host ignores an empty choice, so the last language stays.
byId("languages").addEventListener("change", ({ target: { value, checked } }) => {
  const others = options.languages.filter((code) => code !== value && code in options.included);
  update({ languages: checked ? [...others, value] : others });
});
await update();
