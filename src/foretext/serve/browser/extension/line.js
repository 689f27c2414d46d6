// A page's line to the background script, and through that to the host.
"use strict";

class Line {
  #port = null;
  #waiting = new Map(); // id -> what takes its reply
  #refining = {};
  #lastId = 0;

  /** Resolves to the reply, or to null if there is none. `refine` may get a second one. */
  request(request, refine) {
    if (!chrome.runtime?.id) return Promise.resolve(null); // The extension has been removed or reloaded.
    const id = ++this.#lastId;
    if (refine) this.#refining = { id, refine };
    (this.#port ??= this.#connect()).postMessage({ ...request, id });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** The next request connects again. */
  close() {
    this.#port?.disconnect();
    this.#port = null;
    for (const resolve of this.#waiting.values()) resolve(null);
    this.#waiting.clear();
  }

  #connect() {
    const port = chrome.runtime.connect();
    port.onMessage.addListener((reply) => {
      if (reply.refined) return void (reply.id === this.#refining.id && this.#refining.refine(reply));
      this.#waiting.get(reply.id)?.(reply.problem ? null : reply);
      this.#waiting.delete(reply.id);
    });
    port.onDisconnect.addListener(() => this.close());
    return port;
  }
}

const line = new Line();
