// Connect the shared client to the server, and show its answers in the bar and the table.

import { bar, barSettings, showEdits, slotCount, slots } from "./bar.js";
import { byId, element, notify, setText } from "./dom.js";
import { box, editor } from "./editor.js";
import { fitWithin, setLabel } from "./labels.js";
import { context, replying } from "./replying.js";
import { receive, reportingDelay, send, server } from "./server.js";
import { choose, recall, settings, store } from "./settings.js";

const { Client, revealCaret } = foretextClient;
const METHOD_KEY = "foretext.method";
const rows = byId("rows");
let asked = { id: 0 };
let chosen = null; // the word to explain, with the text that it was chosen for

function request(before, after, refine) {
  if (!server.connected) return null;
  if (chosen?.before !== before) chosen = null;
  const answer = new Promise((settle) => {
    asked = { id: asked.id + 1, before, slots: client.slots, settle, refine };
    send("typed", {
      id: asked.id,
      before,
      after,
      context: context(),
      slots: asked.slots,
      rows: settings.rows,
      method: byId("method").value,
      compare: location.hash === "#compare",
      why: chosen?.word ?? "",
      why_method: chosen?.method ?? "",
    });
  });
  return reportingDelay(answer);
}

function show(state, edits, answer) {
  bar.dataset.state = state === "failed" ? "waiting" : state;
  if (state === "waiting") return;
  showEdits(edits);
  if (!answer) return;
  const language = edits[0]?.language ?? server.status.spoken[0] ?? "";
  if (box.lang !== language) box.lang = byId("context").lang = language; // setting it lays the whole text out again
  if (state === "ready" || !rows.matches(":hover, :focus-within")) showTable(answer.ranked);
  bar.dir = rows.dir = box.matches(":dir(rtl)") ? "rtl" : "";
  setText(byId("measure"), answer.measure);
  setText(byId("nothing"), edits.some(Boolean) ? "" : "Nothing matches. Keep typing, or choose another method.");
  byId("context").replaceChildren(...answer.context.flatMap((token) => [element("bdi", {}, token), " "]));
}

function newRow() {
  const cell = (...children) => element("td", {}, ...children);
  return element(
    "tr",
    {},
    cell(element("button", { type: "button", className: "insert" }, element("bdi"))),
    cell(element("div", { className: "amount" }, element("span", { className: "meter" }, element("i")), element("span"))),
    cell(),
    cell(element("button", { type: "button", className: "why" }, "Why?")),
  );
}

function showTable(words) {
  for (const row of [...rows.children].slice(words.length)) {
    if (row.matches(":focus-within")) box.focus();
    row.remove();
  }
  words.forEach(({ label, value, shown, order, language = box.lang }, index) => {
    const [word, amount, length, why] = (rows.children[index] ?? rows.appendChild(newRow())).children;
    const [meter, figure] = amount.firstChild.children;
    word.firstChild.value = label;
    setLabel(word.firstChild.firstChild, label, language);
    meter.firstChild.style.width = `${(100 * value) / words[0].value}%`;
    setText(figure, shown);
    setText(length, String(order));
    why.firstChild.ariaLabel = `Why ${label}?`;
  });
}

export const client = new Client(editor, { ask: request, buttons: slots, slots: slotCount, show, pageFonts: true });
export const askAgain = () => client.refresh(true);

function explain(word, method) {
  chosen = { word, method, before: asked.before };
  if (location.hash === "#compare") askAgain();
  else {
    history.pushState(null, "", "#compare");
    dispatchEvent(new Event("hashchange"));
  }
  byId("why-card").focus();
}

receive("suggestions", (reply) => {
  server.dispatchEvent(new CustomEvent("profile", { detail: reply.profile }));
  server.dispatchEvent(new CustomEvent("secret", { detail: reply.secret }));
  if (reply.id === asked.id) asked.settle(reply);
});
receive("refined", (reply) => reply.id === asked.id && asked.refine(reply));
receive("problem", ({ message, answering }) => {
  notify(message, true);
  if (answering === "typed") asked.settle(null);
});
server.addEventListener("offline", () => {
  asked.settle?.(null);
  askAgain();
});
server.addEventListener("status", () => {
  const method = recall("sessionStorage", METHOD_KEY);
  const option = (name) => element("option", { selected: name === method }, name);
  byId("method").replaceChildren(...server.status.methods.map(option));
  askAgain();
});

fitWithin(rows, byId("word-column"));
client.watch(rows);
rows.addEventListener("click", ({ target }) => {
  if (target.matches(".why")) explain(target.closest("tr").querySelector(".insert").value, byId("method").value);
});
byId("comparison").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) explain(button.dataset.word, button.dataset.method);
});
// On a narrow screen the cards are above the explanation, and push it down as they arrive.
const keepInView = new MutationObserver(() => {
  if (byId("why-card").matches(":focus")) byId("why-card").scrollIntoView({ block: "nearest" });
});
for (const id of ["comparison", "why"]) keepInView.observe(byId(id), { childList: true });

function showCount() {
  byId("count").value = settings.rows;
  setText(byId("count-shown"), String(settings.rows));
}

editor.addEventListener("move", () => client.refresh());
editor.addEventListener("change", ({ detail }) => detail.kind === "history" && revealCaret(box, client.caret()));
// This has the message read while the writer is still on their way to the first key.
replying.addEventListener("input", askAgain);
bar.addEventListener("configure", () => {
  client.configure(barSettings());
  if (client.slots !== asked.slots) askAgain();
});
byId("method").addEventListener("change", ({ target }) => {
  store("sessionStorage", METHOD_KEY, target.selectedIndex ? target.value : null);
  askAgain();
});
byId("count").addEventListener("input", ({ target }) => {
  choose("rows", Number(target.value));
  askAgain();
});
addEventListener("settings", showCount);
showCount();
