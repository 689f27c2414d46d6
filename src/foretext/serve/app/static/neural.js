// The neural model's switch and size, in Settings.

import { all, byId, setText } from "./dom.js";
import { post, server } from "./server.js";
import { askAgain } from "./suggestions.js";

const POLL = 500; // ms, while the neural model loads
let shown = { state: "off" };
let polling;

function show({ state, message, note, progress, size, downloads }) {
  byId("neural").checked = state === "on" || state === "loading";
  if (!size) return;
  byId("neural-size").value = size;
  for (const option of byId("neural-size").options) {
    setText(option, `${option.dataset.name}: a ${downloads[option.value]} download`);
  }
  for (const each of all(".neural-download")) setText(each, downloads[size]);
  Object.assign(byId("neural-progress"), { hidden: state !== "loading", value: progress });
  setText(byId("neural-note"), note);
  setText(byId("neural-problem"), message);
}

/**
 * Make a change to the writer's settings, if there is one, and show the neural model's state until it has settled.
 * Each answer is also the detail of the server's "choices" event. Resolves to whether there was one.
 */
export async function changeChoices(change = {}) {
  clearTimeout(polling);
  const answer = await (await post("settings", change, { quiet: !Object.keys(change).length }))?.json();
  if (answer && answer.neural.state !== shown.state) askAgain();
  show((shown = answer?.neural ?? shown));
  if (!answer) return false;
  server.dispatchEvent(new CustomEvent("choices", { detail: answer }));
  clearTimeout(polling);
  if (shown.state === "loading") polling = setTimeout(changeChoices, POLL);
  return true;
}

server.addEventListener("status", () => server.status.token && changeChoices());
byId("neural").addEventListener("change", ({ target }) => changeChoices({ neural: target.checked }));
byId("neural-size").addEventListener("change", ({ target }) => changeChoices({ neural_size: target.value }));
