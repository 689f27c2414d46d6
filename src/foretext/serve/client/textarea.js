// Suggestions for any <textarea data-foretext>, from the foretext server that served this file:
//
//   <textarea data-foretext></textarea>
//   <script src="http://127.0.0.1:8000/api/textarea.js"></script>
//
// foretext.attach(textarea, {k: 5, language: "de"}) does the same for one element, and returns a function that undoes
// it. The server puts client.js before this, and SPACED_MARKS, in which "" stands for its own model's language.
(() => {
  "use strict";
  const { Client, MODIFIER, shortcutDigit, textField } = foretextClient;
  const ENDPOINT = new URL("edits", document.currentScript.src);
  const attached = new WeakMap();

  function attach(area, { k = Number(area.dataset.foretext) || 3, language = languagesOf(area) } = {}) {
    if (attached.has(area)) return attached.get(area);
    const { bar, status, buttons } = makeBar(area, Math.min(k, 9));
    const listening = new AbortController();
    const field = textField(area, listening.signal);
    let used = area.matches(":focus"); // nothing is sent before the writer comes to the field
    area.addEventListener("focus", () => (used = true), { capture: true, signal: listening.signal });
    const client = new Client(
      { ...field, read: () => (used ? field.read() : null) },
      {
        buttons,
        ask: (before, after) => ask({ before, after, k: buttons.length, language }),
        digit: (event) => shortcutDigit(event, true),
        show(state) {
          if (state === "waiting") return;
          for (const button of buttons) {
            button.textContent = button.value;
            button.style.visibility = button.value ? "visible" : "hidden";
          }
          status.textContent = state === "failed" ? "Suggestions are not available." : "";
        },
      },
    );
    client.spaces.spacedMarks = SPACED_MARKS[[language].flat()[0] ?? ""] ?? "";
    // The event comes before the form's fields are reset.
    area.form?.addEventListener("reset", () => setTimeout(() => client.refresh()), { signal: listening.signal });
    client.refresh();

    attached.set(area, () => {
      listening.abort();
      client.close();
      bar.remove();
      attached.delete(area);
    });
    return attached.get(area);
  }

  const languagesOf = (area) => area.dataset.language?.match(/[^\s,]+/g) ?? [];

  function makeBar(area, k) {
    const bar = Object.assign(document.createElement("div"), { className: "foretext" });
    bar.setAttribute("role", "group");
    bar.setAttribute("aria-label", "Word suggestions");
    bar.style.cssText = "display: flex; flex-wrap: wrap; align-items: center; gap: 4px; margin: 4px 0";
    const buttons = Array.from({ length: k }, (_, slot) => {
      const button = Object.assign(document.createElement("button"), { type: "button", dir: "auto" });
      button.setAttribute("aria-keyshortcuts", (button.title = `${MODIFIER}+Shift+${slot + 1}`));
      button.style.cssText = "min-width: 6em; min-height: 44px; font: inherit; visibility: hidden";
      return button;
    });
    const status = document.createElement("span");
    status.setAttribute("role", "status");
    bar.append(...buttons, status);
    (area.closest("label") ?? area).after(bar); // inside a label, the words would become the field's name
    return { bar, status, buttons };
  }

  // The answer, or null if the server gave none. A plain-text body needs no preflight request.
  async function ask(question) {
    try {
      const request = { method: "POST", body: JSON.stringify(question), signal: AbortSignal.timeout(10000) };
      const response = await fetch(ENDPOINT, request);
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  }

  const attachMarked = () => document.querySelectorAll("textarea[data-foretext]").forEach((area) => attach(area));
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", attachMarked);
  else attachMarked();
  window.foretext = { attach };
})();
