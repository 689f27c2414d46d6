// The first visit's two invitations: to download the neural model, and to learn.
//
// They stand after the editor, so that they never move it. An answered one keeps its place until the writer types
// again, or the rest of a double click would land on whatever took that place.

import { byId, notify, setText } from "./dom.js";
import { box } from "./editor.js";
import { changeChoices } from "./neural.js";
import { act } from "./profile.js";
import { server } from "./server.js";

const rows = { neural: byId("invite-neural"), learning: byId("invite-learning") };
const ACCEPT = { neural: () => changeChoices({ neural: true }), learning: () => act("switch", "on") };
const OUTCOMES = {
  neural: { no: "You can switch it on later, in Settings." },
  learning: { yes: "It is learning. See the Profile page.", no: "You can start later, on the Profile page." },
};
const answers = new Map(); // name -> "yes" or "no", for the rows that were answered here and still stand
let choices = { invitations: [], neural: {} };

function show() {
  for (const [name, row] of Object.entries(rows)) {
    const answer = answers.get(name);
    const own = name === "neural" ? choices.neural : {};
    const retry = answer === "yes" && own.state === "failed";
    row.hidden = !answer && !choices.invitations.includes(name);
    row.querySelector(".actions").hidden = own.state === "loading" || (Boolean(answer) && !retry);
    setText(row.querySelector(".outcome"), OUTCOMES[name][answer] ?? (own.note || own.message || ""));
  }
}

async function respond(name, answer) {
  answers.set(name, answer);
  box.focus({ preventScroll: true });
  show();
  const done = await (answer === "yes" ? ACCEPT[name]() : changeChoices({ declined: [name] }));
  if (!done) answers.delete(name);
  await changeChoices();
  show();
}

for (const [name, row] of Object.entries(rows)) {
  for (const button of row.querySelectorAll("button")) button.addEventListener("click", () => respond(name, button.value));
}
server.addEventListener("choices", ({ detail }) => {
  const { state } = detail.neural;
  const awaited = answers.get("neural") === "yes" && choices.neural.state === "loading";
  if (awaited && state === "on") notify("The neural model is now in use.");
  if (awaited && state === "failed") notify("The neural model could not be set up.");
  choices = detail;
  show();
});
box.addEventListener("input", () => {
  if (!answers.size) return;
  for (const name of answers.keys()) if (!choices.invitations.includes(name)) answers.delete(name);
  show();
});
// They may have been answered meanwhile: on another page, in another tab or in the extension's popup.
for (const name of ["hashchange", "focus"]) {
  addEventListener(name, () => server.connected && choices.invitations.length && changeChoices());
}
