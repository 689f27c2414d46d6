// Start the page, and switch between its parts.

import { all, byId } from "./dom.js";
import { restore } from "./draft.js";
import { box } from "./editor.js";
import "./invitations.js";
import { train } from "./model.js";
import { refreshProfile, teach } from "./profile.js";
import { server } from "./server.js";
import { askAgain } from "./suggestions.js";
import "./tools.js";

function showPage() {
  const links = all("nav a");
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  const page = current.hash.slice(1);
  document.body.dataset.showing = page;
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  for (const part of all("[data-page]")) part.hidden = !part.dataset.page.split(" ").includes(page);
  if (page === "profile") refreshProfile();
  if (page === "write") box.focus();
  askAgain();
}

for (const button of all("[data-opens]")) button.addEventListener("click", () => byId(button.dataset.opens).click());
byId("notice").addEventListener("click", ({ target }) => (target.textContent = ""));
addEventListener("hashchange", showPage);
server.addEventListener("status", () => location.hash === "#profile" && refreshProfile());
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  (location.hash === "#profile" ? teach : train)(files);
});
restore();
showPage();
