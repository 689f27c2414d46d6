// Send a file, and ask the writer whatever the server needs to know to read it.

import { byId, element, setText } from "./dom.js";
import { request, server } from "./server.js";

const QUESTIONS = {
  column: "Which column has the text?",
  member: "Which file should be read?",
  encoding: "How was it saved?",
  format: "How should it be read?",
  author: "Whose messages should be read?",
  unreadable: "Nothing has been read yet. What should be done?",
};
const ALL = { member: "All of them", author: "Everyone’s" };
const NAMES = {
  encoding: {
    cp1252: "Windows, Western European",
    cp1250: "Windows, Central European",
    cp1251: "Windows, Cyrillic",
    cp1253: "Windows, Greek",
    cp1254: "Windows, Turkish",
    cp1255: "Windows, Hebrew",
    cp1256: "Windows, Arabic",
    "mac-roman": "An old Mac, Western European",
  },
  format: { text: "As plain text, whole" },
  unreadable: { skip: "Read the other files" },
};
const dialog = byId("choose");
let queue = Promise.resolve(); // there is one dialog, so one file is sent at a time

/** Resolves to the choice, or to null if the writer cancels. */
function choose({ detail, option, choices }) {
  const offer = (value, label = NAMES[option]?.[value] ?? value) => element("option", { value }, label);
  setText(byId("choose-problem"), detail);
  setText(byId("choose-question"), QUESTIONS[option]);
  byId("choice").replaceChildren(...choices.map((value) => offer(value)), ...(ALL[option] ? [offer("*", ALL[option])] : []));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? byId("choice").value : null), { once: true });
  });
}

async function send(path, file) {
  const { limit, limitShown } = server.status;
  if (file.size > limit) {
    return { problem: `${file.name} is over ${limitShown}, the limit here. Split it into smaller files.` };
  }
  const query = { name: file.name };
  for (;;) {
    const { response, ...refusal } = await request(path, file, { query });
    if (response) return response.json();
    if (!refusal.option) return { problem: refusal.detail };
    query[refusal.option] = await choose(refusal);
    if (query[refusal.option] === null) return { problem: `${file.name} was left out.` };
  }
}

/** Resolves to {words, omissions} or to {problem}. */
export const upload = (path, file) => (queue = queue.then(() => send(path, file)));

/** Call `take` with the files that are chosen in an input. */
export function onFiles(id, take) {
  byId(id).addEventListener("change", ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) take(files);
  });
}

byId("choose-go").addEventListener("click", () => dialog.close("go"));
byId("choose-cancel").addEventListener("click", () => dialog.close());
