// Suggestions for any <textarea data-foretext>, from the foretext server that served this file:
//
//   <textarea data-foretext></textarea>
//   <script src="http://127.0.0.1:8000/api/textarea.js"></script>
//
// foretext.attach(textarea, {k: 5}) does the same for one element, and returns a function that undoes it.
(() => {
  "use strict";
  const ENDPOINT = new URL("suggest", document.currentScript.src);
  const REACH = 4500; // UTF-16 units: the server reads about 2,000 code points back
  const NEEDS_NO_SPACE = /(^|\s)[\p{Ps}\p{Pi}"'*_¿¡]*$|[\p{Ps}\p{Pd}/]$|\p{L}['’]$/u;
  const attached = new WeakMap();

  function attach(area, { k = Number(area.dataset.foretext) || 3 } = {}) {
    if (attached.has(area)) return attached.get(area);
    const { bar, status, buttons } = makeBar(area, Math.min(k, 9));
    const listening = new AbortController();
    const on = (target, name, handle) => target.addEventListener(name, handle, { signal: listening.signal });
    let shown = { text: null, suggestions: [] };
    let asking = null; // the one request in flight, so that answers cannot overtake each other
    let composing = false;
    let spaceAt = -1; // the cursor's place, while it follows a space that a pick added

    function before() {
      const end = area.selectionEnd;
      if (composing || area.readOnly || area.selectionStart !== end) return null;
      return area.value.slice(Math.max(end - REACH, 0), end);
    }

    async function catchUp() {
      for (let text = before(); text !== shown.text; text = before()) {
        const suggestions = text === null ? [] : await ask(text, buttons.length);
        shown = { text, suggestions: suggestions ?? [] };
        buttons.forEach((button, slot) => {
          button.textContent = shown.suggestions[slot]?.word ?? "";
          button.style.visibility = button.textContent ? "visible" : "hidden";
        });
        status.textContent = suggestions ? "" : "Suggestions are not available.";
      }
    }

    function refresh() {
      asking ??= catchUp().finally(() => (asking = null));
      return asking;
    }

    async function pick(slot, word) {
      // What is shown may be a key press behind. A click means its word, and a shortcut means its slot.
      area.focus();
      const wanted = before();
      await refresh();
      const chosen = word ? shown.suggestions.find((each) => each.word === word) : shown.suggestions[slot];
      if (!chosen || wanted !== before() || wanted !== shown.text || !area.matches(":focus")) return;
      const typed = [...wanted].slice(chosen.start).join(""); // the server counts code points
      const end = area.selectionEnd;
      const lead = typed || NEEDS_NO_SPACE.test(wanted) ? "" : " ";
      const next = area.value.charAt(end);
      const trail = /['’]$/.test(chosen.word) || /[.,;:!?)\]}]/.test(next) ? "" : " ";
      replace(area, end - typed.length, end + (trail && next === " " ? 1 : 0), lead + chosen.word + trail);
      spaceAt = trail && next !== " " ? area.selectionEnd : -1;
    }

    on(area, "beforeinput", (event) => {
      const afterSpace = area.selectionStart === spaceAt && area.selectionEnd === spaceAt;
      if (afterSpace && event.inputType === "insertText" && /^[.,;:!?)]$/.test(event.data)) {
        area.setSelectionRange(spaceAt - 1, spaceAt); // the mark takes the place of the space
      }
      spaceAt = -1;
    });
    on(area, "keydown", (event) => {
      const slot = Number(/^Digit([1-9])$/.exec(event.code)?.[1]) - 1;
      if (event.altKey && event.shiftKey && !event.ctrlKey && !event.metaKey && buttons[slot]) {
        event.preventDefault();
        pick(slot);
      }
    });
    on(area, "compositionstart", () => (composing = true));
    on(area, "compositionend", () => (composing = false));
    for (const name of ["input", "focus", "keyup", "click", "compositionend"]) on(area, name, refresh);
    on(document, "selectionchange", () => area.matches(":focus") && refresh());
    on(bar, "mousedown", (event) => event.preventDefault()); // keeps the cursor, and a phone's keyboard
    buttons.forEach((button, slot) => {
      let pressed = ""; // an answer may change the button before the finger lifts
      on(button, "pointerdown", () => (pressed = button.textContent));
      on(button, "click", (event) => {
        pick(slot, (event.detail && pressed) || button.textContent);
        pressed = "";
      });
    });
    if (area.matches(":focus")) refresh();

    attached.set(area, () => {
      listening.abort();
      bar.remove();
      attached.delete(area);
    });
    return attached.get(area);
  }

  function makeBar(area, k) {
    const bar = Object.assign(document.createElement("div"), { className: "foretext" });
    bar.setAttribute("role", "group");
    bar.setAttribute("aria-label", "Word suggestions");
    bar.style.cssText = "display: flex; flex-wrap: wrap; align-items: center; gap: 4px; margin: 4px 0";
    const buttons = Array.from({ length: k }, (_, slot) => {
      const button = Object.assign(document.createElement("button"), { type: "button", dir: "auto" });
      button.setAttribute("aria-keyshortcuts", (button.title = `Alt+Shift+${slot + 1}`));
      button.style.cssText = "min-width: 6em; min-height: 44px; font: inherit; visibility: hidden";
      return button;
    });
    const status = document.createElement("span");
    status.setAttribute("role", "status");
    bar.append(...buttons, status);
    (area.closest("label") ?? area).after(bar); // inside a label, the words would become the field's name
    return { bar, status, buttons };
  }

  // The suggestions, or null if the server gave none. A plain-text body needs no preflight request.
  async function ask(text, k) {
    try {
      const request = { method: "POST", body: JSON.stringify({ text, k }), signal: AbortSignal.timeout(10000) };
      const response = await fetch(ENDPOINT, request);
      return response.ok ? (await response.json()).suggestions : null;
    } catch {
      return null;
    }
  }

  // execCommand is the only edit that the browser's undo knows of. It also fires the page's input listeners.
  function replace(area, start, end, text) {
    area.setSelectionRange(start, end);
    document.execCommand("insertText", false, text);
  }

  const attachMarked = () => document.querySelectorAll("textarea[data-foretext]").forEach((area) => attach(area));
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", attachMarked);
  else attachMarked();
  window.foretext = { attach };
})();
