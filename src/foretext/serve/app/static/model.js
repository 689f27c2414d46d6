// The model in use: its languages, and training another from a file.

import { all, byId, element, notify, setText } from "./dom.js";
import { greet, post, server } from "./server.js";
import { choose } from "./settings.js";
import { onFiles, upload } from "./uploads.js";

export async function train(files) {
  if (!server.status?.token) {
    const guest = "To train on a file, open the address that foretext printed, with its token.";
    return notify(server.status?.public ? "Training by upload is off on this server." : guest, true);
  }
  if (files.length > 1) return notify("Drop one file at a time, or a zip of several.");
  const [file] = files;
  notify(`Training on ${file.name}… The first time takes longer. You can keep writing.`, true);
  const { omissions, problem } = await upload("corpus", file);
  notify(problem ?? `You are now writing with a model of ${file.name}. ${omissions}`.trim(), Boolean(problem || omissions));
}

function showLanguages() {
  const { included, languages, fixed } = server.status;
  const list = byId("languages");
  for (const [code, name] of list.querySelector("input") ? [] : Object.entries(included)) {
    const box = element("input", { type: "checkbox", value: code });
    box.dataset.shinyNoBindInput = "";
    list.append(element("label", { lang: code }, box, name));
  }
  const ticked = languages.some(Boolean) || fixed.models ? languages : ["en"];
  for (const box of all("#languages input")) box.checked = ticked.includes(box.value);
  list.disabled = fixed.models;
}

async function changeLanguages() {
  const languages = all("#languages :checked").map((box) => box.value);
  if (!languages.length) {
    notify("Tick another language first.");
    showLanguages();
  } else if (!server.status.token) {
    choose("languages", languages);
    greet();
  } else if (!(await post("settings", { languages }))) {
    showLanguages();
  }
}

server.addEventListener("status", ({ detail: previous }) => {
  const { model, trained, limitShown, profile, token, fixed, session } = server.status;
  setText(byId("model"), model + (server.status.neural && !trained ? " A neural model refines them." : ""));
  setText(byId("limit"), limitShown);
  byId("untrain").hidden = !trained;
  const met = {
    owner: token,
    guest: !token && !server.status.public,
    public: server.status.public,
    profile,
    "no-profile": !profile && (token || server.status.public),
    "fixed-models": fixed.models,
    "neural-switch": token && !fixed.neural,
  };
  for (const part of all("[data-needs]")) part.hidden = !met[part.dataset.needs];
  showLanguages();
  if (previous?.trained && previous.session !== session) {
    notify("Your trained model ended with the connection. Drop the file again to get it back.", true);
  }
});

onFiles("corpus-file", train);
byId("languages").addEventListener("change", changeLanguages);
byId("untrain").addEventListener("click", async () => {
  if (await post("untrain", {})) document.querySelector("[data-opens=corpus-file]").focus();
});
