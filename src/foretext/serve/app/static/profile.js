// The profile page.

import { all, byId, element, notify, plural, setText } from "./dom.js";
import { eraseDrafts, learn, learnAll } from "./draft.js";
import { checkAgain } from "./mistakes.js";
import { post, server } from "./server.js";
import { askAgain } from "./suggestions.js";
import { onFiles, upload } from "./uploads.js";

const NOTES = {
  off: "Nothing is learned, and neither learned words nor entries are used. Blocked words stay blocked.",
  paused: "What it has learned is used, but it learns no more.",
  on: "It learns from what you write from now on.",
  damaged: "Its file is damaged, so it is not used. Choose Off to set the file aside, or erase everything below.",
  unknown: "Its state is not known, as foretext did not answer.",
};
const DONE = {
  forget: "is forgotten",
  block: "will never be offered",
  allow: "may be offered",
  keep: "is kept",
  unrule: "is now treated as any other word",
  remove: "is removed",
};
const TREMOR = 350; // ms after a row has gone in which a press is taken for part of the same one
const tabs = new BroadcastChannel("foretext.profile"); // tells the other tabs of each change
const field = byId("word");
let queue = Promise.resolve(); // actions take effect in the order of the writer's choices
let state = "unknown";
let removals = []; // the rows that stand in for what was just removed, oldest first
let busy = false;
let removedAt = -Infinity;

const shortened = (text) => (text.length > 60 ? `${text.slice(0, 59)}…` : text);

const focusRow = (list, place) => ((list.children[place] ?? list.lastChild)?.querySelector("button") ?? field).focus();

/** The rest of a double click would land on whatever has taken the button's place. */
function onSinglePress(button, run) {
  button.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  button.addEventListener("click", async ({ detail, timeStamp }) => {
    if (busy || detail > 1 || timeStamp - removedAt < TREMOR) return;
    busy = true;
    await run().finally(() => (busy = false));
  });
}

/** A row as tall takes the place of the one that goes, so that no other slides under the pointer. */
async function remove(action, text, list, place) {
  const button = element("button", { type: "button", ariaLabel: `Undo ${shortened(text)}` }, "Undo");
  const words = element("span", {}, element("bdi", {}, shortened(text)), element("small", {}, DONE[action]));
  const standIn = element("li", { className: "removed", tabIndex: -1 }, button, words);
  standIn.style.minHeight = `${list.children[place].offsetHeight}px`;
  const listing = await change(action, text);
  if (!listing) return;
  removals.push({ list, place, standIn });
  show(listing);
  removedAt = performance.now();
  standIn.focus({ preventScroll: true });
  onSinglePress(button, async () => {
    removals = removals.filter((each) => each.standIn !== standIn);
    if (await act("undo", listing.ticket)) notify(`“${shortened(text)}” is back.`);
    else removals.push({ list, place, standIn });
    removedAt = performance.now();
    Object.assign(list.children[place] ?? list, { tabIndex: -1 }).focus({ preventScroll: true });
  });
}

/** `actions` has a label for each action. */
function row(text, detail, actions, reason = "") {
  const buttons = Object.entries(actions).map(([action, label]) => {
    const button = element("button", { type: "button", ariaLabel: `${label} ${shortened(text)}` }, label);
    onSinglePress(button, async () => {
      const list = button.closest("ul");
      const place = [...list.children].indexOf(button.parentNode);
      if (action === "forget" || action === "remove") return remove(action, text, list, place);
      await change(action, text);
      if (list.id !== "words") removedAt = performance.now();
      focusRow(list, place);
    });
    return button;
  });
  const notes = [element("small", {}, detail), element("small", { className: "reason" }, reason)];
  return element("li", {}, element("span", {}, element("bdi", {}, text), ...notes), ...buttons);
}

function wordRow({ word, uses, blocked, reason }) {
  const actions = blocked ? { forget: "Forget", unrule: "Unblock" } : { forget: "Forget", block: "Block" };
  const made = row(word, plural(uses, "use"), actions, reason);
  made.classList.toggle("blocked", blocked);
  return made;
}

const ruleRow = ([word, allowed]) => row(word, allowed ? "allowed" : "blocked", { unrule: "Remove the rule" });
const waitingRow = ([word, uses, correction]) =>
  row(word, plural(uses, "use"), { keep: "Keep", forget: "Forget" }, `Perhaps “${correction}”`);
const entryRow = ([text, shortcut]) => row(text, shortcut ? `shortcut: ${shortcut}` : "", { remove: "Remove" });

function showState() {
  for (const radio of all("[name=state]")) radio.checked = radio.value === state;
  setText(byId("state-note"), NOTES[state]);
}

function show({ words, waiting, rules, entries, listed }) {
  byId("waiting").replaceChildren(...waiting.slice(0, listed).map(waitingRow));
  byId("words").replaceChildren(...words.slice(0, listed).map(wordRow));
  byId("rules").replaceChildren(...rules.map(ruleRow));
  byId("entries").replaceChildren(...entries.slice(0, listed).map(entryRow));
  for (const { list, place, standIn } of removals.toSorted((a, b) => a.place - b.place)) {
    list.insertBefore(standIn, list.children[place] ?? null);
  }
  const more = waiting.length > listed ? "These are the most used. More follow as you settle them." : "";
  setText(byId("waiting-note"), waiting.length ? more : "No word is waiting.");
  const none = field.value.trim() ? "No learned word starts like that." : "No words learned yet.";
  const some = "These are the most used. Type above to find others.";
  setText(byId("words-note"), words.length > listed ? some : words.length ? "" : none);
  setText(byId("entries-note"), entries.length > listed ? "There are more. Find them under Words, below." : "");
}

function announce() {
  checkAgain();
  askAgain();
  tabs.postMessage("changed");
}

/** Whatever happens, the page then shows the state that the server last gave. */
export function act(action, value = "", shortcut = "") {
  return (queue = queue.then(async () => {
    const listing = await (await post("profile", { action, value, shortcut, prefix: field.value.trim() }))?.json();
    if (listing) {
      server.dispatchEvent(new CustomEvent("profile", { detail: listing.state }));
      show(listing);
    }
    showState();
    if (action !== "list") announce();
    return listing;
  }));
}

async function change(action, word) {
  if (!word) {
    field.focus();
    return notify("Type a word first.");
  }
  const listing = await act(action, word);
  if (listing) notify(`“${shortened(word)}” ${DONE[action]}.`);
  return listing;
}

export async function refreshProfile() {
  removals = [];
  showState();
  if (!server.connected || !server.status.profile) return;
  await learn();
  await act("list");
}

/** Read each file, whatever became of those before it, and list what did. */
async function read(path, files) {
  removedAt = -Infinity; // Choosing a file is no tremor.
  const outcomes = files.map((file) => element("li", {}, `${file.name}: waiting`));
  byId("imported").replaceChildren(...outcomes);
  let [total, failed] = [0, 0];
  for (const [index, file] of files.entries()) {
    notify(`Reading ${file.name}…`, true);
    const { words = 0, omissions = "", problem } = await upload(path, file);
    const learned = words ? `learned ${plural(words, "word")}.` : "nothing new to learn.";
    const outcome = problem ?? `${learned} ${omissions}`.trim();
    setText(outcomes[index], outcome.includes(file.name) ? outcome : `${file.name}: ${outcome}`);
    total += words;
    failed += Boolean(problem);
    if (problem && files.length === 1) return notify(problem, true);
  }
  await act("list");
  announce();
  byId("imported").scrollIntoView({ block: "nearest" });
  notify(`Learned ${plural(total, "word")}.${failed ? ` Left out ${plural(failed, "file")}.` : ""}`, failed > 0);
}

export function teach(files) {
  if (server.status?.profile) read("document", files);
  else notify("The profile is not available here.");
}

onFiles("document-file", teach);
onFiles("export-file", (files) => read("import", files));
server.addEventListener("profile", ({ detail }) => {
  if (detail === state) return;
  if (detail === "damaged") notify("Your profile is damaged, so it is not used. See the Profile page.", true);
  state = detail;
  showState();
});
tabs.addEventListener("message", () => {
  removals = [];
  byId("imported").replaceChildren();
  if (server.connected && server.status.profile) act("list");
  checkAgain();
  askAgain();
});
byId("states").addEventListener("change", ({ target }) => act("switch", target.value));
field.addEventListener("input", () => {
  removals = [];
  act("list");
});
for (const action of ["block", "allow"]) byId(action).addEventListener("click", () => change(action, field.value.trim()));

byId("add-entry").addEventListener("click", async () => {
  const [text, shortcut] = [byId("entry"), byId("shortcut")];
  text.focus();
  if (!text.value.trim()) return notify("Type the entry first.");
  if (!(await act("add", text.value, shortcut.value))) return;
  text.value = shortcut.value = "";
  notify(state === "off" ? "Added. It is offered once the profile is Paused or On." : "Added.", state === "off");
});

byId("learn-draft").addEventListener("click", async () => {
  if (state !== "on") return notify("Switch the profile on first.");
  const words = await learnAll();
  await act("list");
  if (words !== undefined) notify(`Learned ${plural(words, "word")} from the draft.`);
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
  removals = [];
  if (!(await act("erase"))) return notify(`Nothing was erased. ${byId("notice").textContent}`, true);
  eraseDrafts();
  byId("imported").replaceChildren();
  notify("Your profile and your draft are erased.");
});
