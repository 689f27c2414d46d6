// Suggestions for any <textarea data-foretext>, from the foretext server that served this file:
//
//   <textarea data-foretext></textarea>
//   <script src="http://127.0.0.1:8000/api/textarea.js"></script>
//
// foretext.attach(textarea, {language: "de", slots: 5}) does the same for one element, and returns a function that
// undoes it. Its options are `language`, `context` and the settings in keys.js, and each has a data attribute of the
// same name. The server puts the shared client before this.
(() => {
  "use strict";
  const { Client, SCALES, asContext, textField } = foretextClient;
  const SCRIPT = document.currentScript.src;
  const SLOTS = { usual: 3, most: 9 };
  const CHECK_EVERY = 300; // ms. No event tells that the page has set the field's value, or its context.
  // In a layer and without specificity, these give way to any rule of the page's.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer foretext {
    :where(.foretext) { display: flex; flex-wrap: wrap; align-items: center; gap: 4px; margin: 4px 0; }
    :where(.foretext button) {
      min-width: 6em; min-height: calc(44px * var(--foretext-scale));
      font: inherit; font-size: calc(1em * var(--foretext-scale));
    }
    :where(.foretext-mend) { display: flex; gap: 4px; width: 100%; contain: inline-size; }
    :where(.foretext-mend button) { min-width: 44px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
    :where(.foretext-mend button:last-child) { flex: none; }
    :where(.foretext button:disabled) { visibility: hidden; }
    :where(.foretext button[data-key])::before {
      content: attr(data-key) / ""; margin-inline-end: 0.5em; font-size: 0.7em;
    }
  }`);
  const attached = new WeakMap();

  function attach(area, options = {}) {
    if (attached.has(area)) return attached.get(area);
    const { language = languagesOf(area), mend = true, ...settings } = { ...settingsOf(area), ...options };
    const { context = () => area.dataset.context } = options;
    const readContext = () => asContext(String((typeof context === "function" ? context() : context) ?? ""));
    let sent = ""; // the last question's context
    const slots = Number(options.slots || options.k || area.dataset.slots || area.dataset.foretext) || SLOTS.usual;
    const { bar, status, buttons } = makeBar(area, Math.min(slots, SLOTS.most), settings.size);
    const mending = mend ? makeMending(bar, language) : undefined;
    const listening = new AbortController();
    const field = textField(area, listening.signal);
    let used = area.matches(":focus"); // nothing is sent before the writer comes to the field
    area.addEventListener("focus", () => (used = true), { capture: true, signal: listening.signal });
    const client = new Client(
      { ...field, read: (reach) => (used ? field.read(reach) : null) },
      {
        buttons,
        mending,
        ask: (before, after) =>
          ask("edits", { before, after, context: (sent = readContext()), k: buttons.length, language }),
        shift: true,
        pageFonts: true,
        show(state, [first]) {
          if (state === "waiting") return;
          for (const button of buttons) button.textContent = button.value;
          if (first?.language) bar.lang = first.language;
          status.textContent = state === "failed" ? "Suggestions are not available." : "";
        },
      },
    );
    client.configure({ ...settings, slots: buttons.length });
    const keys = [...buttons.keys()].map((slot) => client.key(slot)).concat(client.mendingKeys);
    bar.querySelectorAll("button").forEach((button, index) => {
      button.title = keys[index].full;
      if (client.settings.keys !== "chord") button.dataset.key = keys[index].short;
    });
    const timer = setInterval(() => client.refresh(area.matches(":focus") && readContext() !== sent), CHECK_EVERY);

    attached.set(area, () => {
      clearInterval(timer);
      listening.abort();
      client.close();
      bar.remove();
      attached.delete(area);
    });
    return attached.get(area);
  }

  function settingsOf({ dataset: { ghost, keys, mend, size, speak } }) {
    const isOn = (attribute) => (attribute === undefined ? undefined : attribute !== "false");
    return { ghost: isOn(ghost), keys, mend: isOn(mend), size, speak: isOn(speak) };
  }

  const languagesOf = (area) => area.dataset.language?.match(/[^\s,]+/g) ?? [];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const makeButton = () => make("button", { type: "button", dir: "auto", disabled: true });

  function makeBar(area, slots, size) {
    const root = area.getRootNode() instanceof ShadowRoot ? area.getRootNode() : document;
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [sheet, ...root.adoptedStyleSheets];
    const bar = make("div", { className: "foretext", role: "group", ariaLabel: "Word suggestions" });
    bar.style.setProperty("--foretext-scale", SCALES[size] ?? 1);
    const buttons = Array.from({ length: slots }, makeButton);
    const status = make("span", { role: "status", lang: "en" });
    bar.append(...buttons, status);
    (area.closest("label") ?? area).after(bar); // inside a label, the words would become the field's name
    return { bar, status, buttons };
  }

  /** The offer has a row of its own, whose size does not depend on the words, so that it moves nothing on the page. */
  function makeMending(bar, language) {
    const buttons = [makeButton(), Object.assign(makeButton(), { textContent: "Keep", lang: "en" })];
    const row = make("div", { className: "foretext-mend", ariaLive: "polite" });
    row.append(...buttons);
    bar.append(row);
    return {
      buttons,
      check: (text) => ask("check", { text, language }),
      show: (offer) => (buttons[0].textContent = offer?.label ?? ""),
    };
  }

  // The answer, or null if the server gave none. A plain-text body needs no preflight request.
  async function ask(endpoint, question) {
    try {
      const request = { method: "POST", body: JSON.stringify(question), signal: AbortSignal.timeout(10000) };
      const response = await fetch(new URL(endpoint, SCRIPT), request);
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
