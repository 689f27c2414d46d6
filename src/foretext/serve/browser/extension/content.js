// Runs in every frame, before the page's own scripts, and does nothing until the writer presses a key or clicks.
"use strict";

const ACTS = ["keydown", "keyup", "click", "beforeinput"];
let session = null;

function heed(event) {
  // A script can cause a trusted click through a label, but not one that counts presses.
  if (!event.isTrusted || (event.type === "click" && !event.detail)) return;
  const element = focusedElement();
  if (session?.element !== element) session?.close();
  // A shortcut starts nothing, or a page could move the focus under it, and get a word that the writer never saw.
  if (!session?.open && !foretextClient.modified(event) && isForProse(element)) session = new Session(element);
  if (session?.open) session.heed(event);
}

// The client takes the focus away and back to end a composition, so only a focus that stays away ends a session.
const checkSoon = () => setTimeout(() => session?.open && session.check());

function noteFocus() {
  const root = focusedElement()?.getRootNode();
  if (root) watchForPasswords(root);
}

function leave(event) {
  if (!event.isTrusted) return;
  session?.close(true);
  line.close();
}

function listen() {
  for (const name of ACTS) addEventListener(name, heed, true);
  addEventListener("focus", noteFocus, true);
  addEventListener("blur", checkSoon, true);
  addEventListener("pagehide", leave, true);
}

listen();
watchForPasswords(document);
// Editors that fill a frame with document.write, as TinyMCE does, remove every listener from it.
new MutationObserver(listen).observe(document, { childList: true });

// With no permission to see tabs, the popup learns the site from here.
if (window === top) chrome.runtime.onMessage.addListener((_request, _sender, respond) => respond(location.href));
