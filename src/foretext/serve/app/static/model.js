// The model in use, and training another from a dropped file.

import { all, byId, element, notify, setText } from "./dom.js";
import { post, server, upload } from "./server.js";
import { ask } from "./suggestions.js";

async function train(file) {
  if (!server.status?.uploads) return notify("Training by upload is off on this server.");
  notify(`Training on ${file.name}… The first time takes longer. You can keep writing.`, true);
  if (await upload("corpus", file)) notify(`You are now writing with a model of ${file.name}.`);
}

server.addEventListener("status", ({ detail: previous }) => {
  const { methods, model, trained, limitShown, profile, uploads, session } = server.status;
  const select = byId("method");
  const chosen = select.value;
  select.replaceChildren(...methods.map((method) => element("option", { selected: method === chosen }, method)));
  setText(byId("model"), model);
  setText(byId("limit"), limitShown);
  byId("untrain").hidden = !trained;
  const met = { profile, uploads, "no-profile": !profile, "no-uploads": !uploads };
  for (const part of all("[data-needs]")) part.hidden = !met[part.dataset.needs];
  if (previous?.trained && previous.session !== session) {
    notify("Your trained model ended with the connection. Drop the file again to get it back.", true);
  }
  ask(true);
});

byId("corpus-file").addEventListener("change", ({ target }) => {
  if (target.files.length) train(target.files[0]);
  target.value = "";
});
byId("untrain").addEventListener("click", async () => {
  if (await post("untrain", {})) document.querySelector("[data-opens=corpus-file]").focus();
});

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  files.length > 1 ? notify("Drop one file at a time.") : train(files[0]);
});
