// The connection: Shiny's socket for suggestions, and plain requests for the profile and for uploads.

import { byId, notify } from "./dom.js";

const RETRY = 1000; // ms

/** Fires "status" when a session starts, or its model changes. */
export const server = Object.assign(new EventTarget(), { status: null, connected: false });

export function send(name, value) {
  if (server.connected) Shiny.setInputValue(name, value, { priority: "event" });
}

export function receive(name, handler) {
  Shiny.addCustomMessageHandler(name, (message) => void handler(message));
}

/** Resolves to the response, or to null once the writer has been told what went wrong. */
export async function post(path, body, { query = {}, quiet = false } = {}) {
  const json = !(body instanceof Blob);
  let message = "There is no connection to foretext. Check that it is running, and try again.";
  try {
    const response = await fetch(`local/${server.status.session}/${path}?${new URLSearchParams(query)}`, {
      method: "POST",
      headers: { "Content-Type": json ? "application/json" : "application/octet-stream" },
      body: json ? JSON.stringify(body) : body,
    });
    if (response.ok) return response;
    message = (await response.json()).detail;
  } catch {
    if (quiet) return null;
  }
  if (!quiet || server.connected) notify(message, true);
  return null;
}

export async function upload(path, file) {
  if (file.size <= server.status.limit) {
    return post(path, file, { query: { name: file.name, column: byId("column").value.trim() } });
  }
  notify(`${file.name} is over ${server.status.limitShown}, the limit here. Use the foretext command for it.`, true);
  return null;
}

receive("status", (status) => {
  const previous = server.status;
  Object.assign(server, { status, connected: true });
  byId("offline").textContent = "";
  server.dispatchEvent(new CustomEvent("status", { detail: previous }));
});

jQuery(document).on("shiny:disconnected", () => {
  server.connected = false;
  byId("offline").textContent = "Reconnecting. Keep writing: your text is safe here.";
  server.dispatchEvent(new Event("offline"));
});

// Shiny's own reconnection covers the page with a dialog, and slows to one try in ten seconds.
setInterval(() => Shiny.shinyapp?.isConnected() === false && Shiny.shinyapp.reconnect(), RETRY);
