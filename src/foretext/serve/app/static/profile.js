// The profile page.

import { all, byId, element, notify, plural, setText } from "./dom.js";
import { eraseDrafts, learn, learnAll } from "./draft.js";
import { post, server, upload } from "./server.js";
import { ask } from "./suggestions.js";

const NOTES = {
  off: "Nothing is learned, and nothing learned is used. Blocked words stay blocked.",
  paused: "What it has learned is used, but it learns no more.",
  on: "It learns from what you write from now on.",
};
const field = byId("word");
let queue = Promise.resolve(); // actions take effect in the order of the writer's choices
let state = "off";

function entry(word, detail, actions) {
  const buttons = actions.map(([action, label]) => {
    const button = element("button", { type: "button", ariaLabel: `${label} ${word}` }, label);
    button.addEventListener("click", async () => {
      const list = button.closest("ul");
      const row = [...list.children].indexOf(button.parentNode);
      await change(action, word);
      ((list.children[row] ?? list.lastChild)?.querySelector("button") ?? field).focus();
    });
    return button;
  });
  return element("li", {}, element("span", {}, element("bdi", {}, word), element("small", {}, detail)), ...buttons);
}

function show({ state, words, more, rules }) {
  const [forget, block] = [["forget", "Forget"], ["block", "Block"]];
  server.dispatchEvent(new CustomEvent("profile", { detail: state }));
  for (const radio of all("[name=state]")) radio.checked = radio.value === state;
  setText(byId("state-note"), NOTES[state]);
  byId("words").replaceChildren(...words.map(([word, uses]) => entry(word, plural(uses, "use"), [forget, block])));
  byId("rules").replaceChildren(
    ...rules.map(([word, allowed]) => entry(word, allowed ? "allowed" : "blocked", [allowed ? block : ["allow", "Allow"]])),
  );
  const none = field.value.trim() ? "No learned word starts like that." : "No words learned yet.";
  setText(byId("words-note"), more ? "These are the most used. Type above to find others." : words.length ? "" : none);
}

function act(action, value = "") {
  return (queue = queue.then(async () => {
    const response = await post("profile", { action, value, prefix: field.value.trim() });
    if (response) show(await response.json());
    if (action !== "list") ask(true);
    return Boolean(response);
  }));
}

async function change(action, word) {
  if (!word) {
    field.focus();
    return notify("Type a word first.");
  }
  const done = { forget: "is forgotten", block: "will never be offered", allow: "may be offered" };
  if (await act(action, word)) notify(`“${word}” ${done[action]}.`);
}

export async function refreshProfile() {
  if (!server.connected || !server.status.profile) return;
  await learn();
  await act("list");
}

function importing(id, path) {
  byId(id).addEventListener("change", async ({ target }) => {
    const files = [...target.files];
    target.value = "";
    let words = 0;
    for (const file of files) {
      notify(`Reading ${file.name}…`, true);
      const response = await upload(path, file);
      if (!response) return act("list");
      words += (await response.json()).words;
    }
    await act("list");
    ask(true);
    notify(`Learned ${plural(words, "word")}.`);
  });
}

importing("document-file", "document");
importing("export-file", "import");
server.addEventListener("profile", ({ detail }) => (state = detail));
byId("states").addEventListener("change", async ({ target }) => (await act("switch", target.value)) || act("list"));
field.addEventListener("input", () => act("list"));
for (const action of ["block", "allow"]) byId(action).addEventListener("click", () => change(action, field.value.trim()));

byId("learn-draft").addEventListener("click", async () => {
  if (state !== "on") return notify("Switch the profile on first.");
  const words = await learnAll();
  await act("list");
  if (words !== undefined) notify(`Learned ${plural(words, "word")} from the draft’s finished sentences.`);
});

byId("export").addEventListener("click", async () => {
  const response = await post("export", {});
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: "foretext-profile.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

byId("erase").addEventListener("click", () => byId("confirm").showModal());
byId("spare").addEventListener("click", () => byId("confirm").close());
byId("erase-now").addEventListener("click", async () => {
  byId("confirm").close();
  eraseDrafts();
  if (await act("erase")) notify("Your profile and your draft are erased.");
});
