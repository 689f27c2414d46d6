// The toolbar button's popup. The host keeps every choice, in the writer's settings file.

const LEARNING = {
  on: "Only sentences that you type here are learned, and they stay on this computer.",
  paused: "Your profile is paused. Learning here switches it on again.",
  off: "Your profile is off. Learning here switches it on.",
  damaged: "Your profile is damaged, so it is not used. To set it aside, choose Off on the app’s Profile page.",
  private: "Nothing is learned in a private window.",
};
const ACCEPT = { neural: { neural: true }, learning: { allowed: true } };
const OUTCOMES = {
  neural: { no: "You can switch it on later, below." },
  learning: { yes: "It is learning here.", no: "You can start later, below." },
};
const POLL = 500; // ms, while the neural model loads
const { MODIFIER, slotKey } = foretextClient;
const byId = (id) => document.getElementById(id);
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
// The browser's own pages have no content script, and neither has one that was open before the extension was loaded.
const address = await chrome.tabs.sendMessage(tab.id, "address", { frameId: 0 }).catch(() => "");
// An answered invitation keeps its place, or the rest of a double click would land on whatever took it.
const answers = new Map(); // name -> "yes" or "no"
let options, polling;

async function update(change = {}) {
  clearTimeout(polling);
  const { problem, outdated, ...reply } = await chrome.runtime.sendMessage({ address, change });
  Object.assign(byId("problem"), { textContent: problem || outdated || "", hidden: !problem && !outdated });
  byId("outdated").hidden = !outdated;
  if (!problem) options = reply;
  if (options) show();
  clearTimeout(polling);
  if (!problem && options.neural.state === "loading") polling = setTimeout(update, POLL);
  return !problem;
}

function show() {
  const { site, on, allowed, profile, languages, included, neural, refiningProblem } = options;
  byId("here").hidden = !site;
  byId("elsewhere").hidden = Boolean(site);
  byId("site").textContent = site === "file:" ? "In local files" : `On ${site}`;
  byId("on").checked = on;
  Object.assign(byId("allowed"), { checked: allowed && !tab.incognito, disabled: !on || tab.incognito });
  byId("learning").textContent = LEARNING[tab.incognito ? "private" : profile];
  byId("resume").hidden = !(on && allowed && ["off", "paused"].includes(profile)) || tab.incognito;
  byId("context").checked = options.context;
  byId("everywhere").hidden = byId("choices").hidden = false;
  if (!byId("languages").firstChild) byId("languages").append(...Object.entries(included).map(languageChoice));
  for (const box of byId("languages").querySelectorAll("input")) box.checked = languages.includes(box.value);
  byId("neural").checked = neural.state === "on" || neural.state === "loading";
  byId("neural-note").textContent = neural.message || (neural.state === "on" && refiningProblem) || neural.note;
  for (const each of document.querySelectorAll(".download")) each.textContent = neural.downloads[neural.size];
  showInvitations(options);
  showBar(options.bar);
}

function showInvitations({ invitations, site, on, neural }) {
  const possible = { neural: true, learning: Boolean(site) && on && !tab.incognito };
  for (const name in ACCEPT) {
    const row = byId(`invite-${name}`);
    const answer = answers.get(name);
    const { state, note = "", message = "" } = name === "neural" ? neural : {};
    row.hidden = !answer && !(possible[name] && invitations.includes(name));
    row.querySelector(".actions").hidden = state === "loading" || answer === "no" || (answer === "yes" && state !== "failed");
    row.querySelector(".outcome").textContent = OUTCOMES[name][answer] ?? (note || message);
  }
}

async function respond(name, answer) {
  answers.set(name, answer);
  if (!(await update(answer === "yes" ? ACCEPT[name] : { declined: [name] }))) answers.delete(name);
  show();
  byId(`invite-${name}`).querySelector(".outcome").focus(); // Its button is gone, and Tab goes on from here.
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

for (const name of ["on", "allowed", "context", "neural"]) {
  byId(name).addEventListener("change", () => update({ [name]: byId(name).checked }));
}
for (const name in ACCEPT) {
  for (const button of byId(`invite-${name}`).querySelectorAll("button")) {
    button.addEventListener("click", () => respond(name, button.value));
  }
}
byId("resume").firstChild.addEventListener("click", () => update({ allowed: true }).then(() => byId("allowed").focus()));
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
