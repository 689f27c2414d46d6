// Carries requests from the pages and the popup to the native host, and shows on the toolbar button when that fails.
// The messages are described in host.py.
"use strict";

const HOST = "foretext";
const ANSWER_WITHIN = 30_000; // ms after which the host is taken to hang
const RETRY_AFTER = 5000; // ms, so that a host that cannot start is not started at every key
const PAGE_REQUESTS = ["state", "edits", "check", "keep", "learn"]; // only the popup may change the settings
const MISSING = "The browser cannot find foretext. Run “foretext browser install” in a terminal, and open this again.";
const STOPPED =
  "foretext has stopped, and starts again when you type. If this stays, run “foretext browser install” in a terminal.";
const OUTDATED =
  "foretext has changed. Reload the extension, then your pages. If this stays, run “foretext browser install”.";

const waiting = new Map(); // id -> what takes its reply
let refining = {}; // the last request for edits, which is the only one that may get a second reply
let host = null;
let lastId = 0;
let retryAt = 0;
let outdated = false; // whether the extension's folder holds another version than this one
let shownProblem;

function showProblem(problem = outdated ? OUTDATED : "") {
  if (problem === shownProblem) return;
  shownProblem = problem;
  chrome.action.setBadgeBackgroundColor({ color: "#a8261c" });
  chrome.action.setBadgeText({ text: problem && "!" });
  chrome.action.setTitle({ title: problem || "foretext" });
}

function startHost() {
  const port = chrome.runtime.connectNative(HOST);
  port.onMessage.addListener((reply) => {
    if ("version" in reply) return void (outdated = reply.version !== chrome.runtime.getManifest().version);
    retryAt = 0;
    if (!reply.refined) waiting.get(reply.id)?.(reply);
    else if (reply.id === refining.id) refining.deliver(reply);
  });
  port.onDisconnect.addListener(() => {
    const cause = (port.error ?? chrome.runtime.lastError)?.message ?? "";
    loseHost(/not found|forbidden|No such native/i.test(cause) ? MISSING : STOPPED);
  });
  retryAt = Date.now() + RETRY_AFTER;
  return port;
}

function loseHost(problem) {
  host?.disconnect();
  host = null;
  showProblem(problem);
  for (const settle of [...waiting.values()]) settle({ problem });
}

/** `deliver` gets the reply, or a problem, without fail. */
function send(request, deliver) {
  if (!host && Date.now() < retryAt) return deliver({ problem: shownProblem });
  host ??= startHost();
  const id = ++lastId;
  const timer = setTimeout(() => loseHost(STOPPED), ANSWER_WITHIN);
  waiting.set(id, (reply) => {
    clearTimeout(timer);
    waiting.delete(id);
    showProblem(reply.problem);
    deliver(reply);
  });
  if (request.type === "edits") refining = { id, deliver };
  host.postMessage({ ...request, id });
}

/** A host name, or for a local file its scheme. Sandboxed frames have neither, and so are never learned from. */
const siteOf = (address) => (URL.canParse(address) ? new URL(address).hostname || new URL(address).protocol : "");

chrome.runtime.onConnect.addListener((port) => {
  const { tab, origin } = port.sender;
  // The browser says where a page is. What the page's own process says is not trusted.
  const place = { site: siteOf(tab.url), frame: siteOf(origin), private: tab.incognito };
  let open = true;
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // Leaving a page closes its port, which is no error.
    open = false;
  });
  port.onMessage.addListener((request) => {
    if (!PAGE_REQUESTS.includes(request.type)) return;
    send({ ...request, ...place }, (reply) => open && port.postMessage({ ...reply, id: request.id }));
  });
});

chrome.runtime.onMessage.addListener(({ address, change }, sender, respond) => {
  if (sender.url !== chrome.runtime.getURL("popup.html")) return false;
  const site = siteOf(address);
  retryAt = 0;
  send({ type: "options", site, change }, (reply) => respond({ ...reply, site, outdated: outdated && OUTDATED }));
  return true; // the response comes later
});

// The host starts with the browser, and answers once, so that it is ready by the first key. The listener makes the
// browser run this script as it starts.
chrome.runtime.onStartup.addListener(() => {});
send({ type: "edits", before: "Get redy", after: "", slots: 5, site: "", frame: "", private: true }, () => {});
