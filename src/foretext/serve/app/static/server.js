// The connection: Shiny's socket for suggestions, and plain requests for the profile, the settings and uploads.

import { byId, notify } from "./dom.js";
import { recall, settings, store } from "./settings.js";

const RETRY = 1000; // ms
const PATIENCE = 3000; // ms without an answer before the writer is told
const NOT_ANSWERING = "foretext is not answering. Keep writing, and restart it if this lasts.";
const TOKEN_KEY = "foretext.token";
const LONGEST_LASTING = 60_000; // bytes; browsers refuse to send more from a page that has closed

/**
 * Fires "status" when a session starts, or its model changes; "profile" with the profile's state; "secret" with whether
 * the message being answered asks for one; and "offline".
 */
export const server = Object.assign(new EventTarget(), { status: null, connected: false });

// The token leaves the address at once, so that it is not copied or shown by accident.
let token = new URLSearchParams(location.search).get("token");
if (token) history.replaceState(null, "", location.pathname + location.hash);

export function send(name, value) {
  Shiny.setInputValue(name, value, { priority: "event" });
}

export function receive(name, handler) {
  Shiny.addCustomMessageHandler(name, (message) => void handler(message));
}

/** Resolves as `answer` does. While that is overdue, the element with this id says so. */
export async function reportingDelay(answer, id = "offline") {
  const timer = setTimeout(() => (byId(id).textContent ||= NOT_ANSWERING), PATIENCE);
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
    if (byId(id).textContent === NOT_ANSWERING) byId(id).textContent = "";
  }
}

/** Say who is here. The server answers with its status. */
export function greet() {
  send("hello", { tokens: [token, recall("localStorage", TOKEN_KEY)].filter(Boolean), languages: settings.languages });
}

/** Resolves to {response}, or else to the server's refusal, which has a `detail`. A `lasting` one outlives the page. */
export async function request(path, body, { query = {}, lasting = false } = {}) {
  const json = !(body instanceof Blob);
  const content = json ? JSON.stringify(body) : body;
  try {
    const response = await fetch(`local/${path}?${new URLSearchParams({ ...query, session: server.status.session })}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": `application/${json ? "json" : "octet-stream"}` },
      body: content,
      keepalive: lasting && new Blob([content]).size < LONGEST_LASTING,
    });
    return response.ok ? { response } : await response.json();
  } catch {
    return { detail: "There is no connection to foretext. Check that it is running, and try again.", offline: true };
  }
}

/** Resolves to the response, or to null once the writer has been told why not. A `quiet` one may be offline. */
export async function post(path, body, { quiet = false, ...options } = {}) {
  const { response = null, detail, offline } = await reportingDelay(request(path, body, options), "notice");
  if (!response && !(quiet && offline)) notify(detail, true);
  return response;
}

receive("status", (status) => {
  const previous = server.status;
  if (status.token) store("localStorage", TOKEN_KEY, (token = status.token));
  Object.assign(server, { status, connected: true });
  byId("offline").textContent = "";
  server.dispatchEvent(new CustomEvent("status", { detail: previous }));
});

reportingDelay(new Promise((resolve) => server.addEventListener("status", resolve, { once: true })));
jQuery(document).on("shiny:sessioninitialized", greet);
jQuery(document).on("shiny:disconnected", () => {
  server.connected = false;
  byId("offline").textContent = "Reconnecting. Keep writing: your text is safe here.";
  server.dispatchEvent(new Event("offline"));
});
addEventListener("storage", ({ key }) => key === TOKEN_KEY && server.connected && !server.status.token && greet());

// Shiny's own reconnection covers the page with a dialog, and slows to one try in ten seconds.
setInterval(() => Shiny.shinyapp?.isConnected() === false && Shiny.shinyapp.reconnect(), RETRY);
