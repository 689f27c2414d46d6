// The client that the app, the textarea script and the browser extension share. It asks for edits, applies the one
// that is picked, and looks after the spaces around it. It has no dependencies, and defines only `foretextClient`.
//
//   const client = new foretextClient.Client(foretextClient.textField(textarea), { ask, buttons, show });
//
// A field adapts a text box or an editor. Its lengths are in UTF-16 units.
//
//   element                       gets the focus and the input events
//   multiline                     whether "\n" in a replacement is what Enter would type
//   read()                        {before, selected, after, room}, or null for no suggestions. `before` and `after`
//                                 may stop at BEFORE and AFTER units. `room`, if given, is how many more units fit.
//   replace(back, forward, text)  puts text in place of the selection, `back` units before it and `forward` units
//                                 after it, as one step of undo, with the cursor after it. A fourth argument says
//                                 whether this is a "pick" or the writer's own typing, "type".
//   stepBack()                    moves the cursor one character back
const BEFORE = 4500; // a predictor reads about 2,000 code points back
const AFTER = 200;
const APPLE = /Mac|iP/.test(navigator.platform); // where Alt types characters
const MODIFIER = APPLE ? "Control" : "Alt";
const TREMOR = 350; // ms within which a second press is taken for a tremor
const PICK_WITHIN = 2000; // ms that a pick waits for the answer to the last key
const REFINE_WITHIN = 400; // ms after which a finger may be on its way to a word, which no event reveals

/** The field of a <textarea> or an <input>, with the browser's own undo. `signal` removes its listener. */
function textField(element, signal) {
  const cursors = new Map(); // "start end" of each range that was replaced -> where the cursor was
  const range = () => `${element.selectionStart} ${element.selectionEnd}`;
  // A browser folds an insertion into the typing around it, unless the selection has changed in between.
  const selectAfresh = (start, end) => {
    element.setSelectionRange(Math.max(start - 1, 0), end + 1);
    element.setSelectionRange(start, end);
  };
  const restoreCursor = ({ inputType }) => {
    const cursor = inputType === "historyUndo" ? cursors.get(range()) : undefined;
    if (cursor !== undefined) element.setSelectionRange(cursor, cursor); // or the next key deletes the letters
  };
  element.addEventListener("input", restoreCursor, { signal });
  return {
    element,
    multiline: element.localName === "textarea",
    read() {
      const { value, selectionStart: start, selectionEnd: end, maxLength } = element;
      if (element.readOnly || element.disabled || start === null) return null;
      return { ...around(value, start, end), room: maxLength < 0 ? Infinity : maxLength - value.length };
    },
    replace(back, forward, text) {
      const { selectionStart, selectionEnd } = element;
      selectAfresh(selectionStart - back, selectionEnd + forward);
      cursors.set(range(), selectionEnd);
      // This is the only edit that the browser's undo knows of. It also fires the page's input listeners.
      element.ownerDocument.execCommand("insertText", false, text);
      selectAfresh(element.selectionEnd, element.selectionEnd);
    },
    stepBack: () => element.setSelectionRange(element.selectionEnd - 1, element.selectionEnd - 1),
  };
}

/** What `read` gives, for a selection in a whole text. */
function around(text, start, end) {
  const before = text.slice(Math.max(start - BEFORE, 0), start);
  return { before, selected: text.slice(start, end), after: text.slice(end, end + AFTER) };
}

// Keys

/** Whether MODIFIER is the only one held, but for Shift. Control and Alt together are AltGr, which types. */
const modified = ({ altKey, ctrlKey, metaKey }) => !metaKey && (APPLE ? ctrlKey && !altKey : altKey && !ctrlKey);

/** The digit of a shortcut: MODIFIER, Shift if `shift`, and 1 to 9. Zero for any other key. */
function shortcutDigit(event, shift = false) {
  const [, row, digit] = /^(Digit|Numpad)([1-9])$/.exec(event.code) ?? [];
  const types = row === "Numpad" && /Win/.test(navigator.platform); // there Alt+0233 is "é"
  return digit && modified(event) && event.shiftKey === shift && !types ? Number(digit) : 0;
}

// The client

const samePlace = (one, other) => ["before", "selected", "after"].every((part) => one?.[part] === other?.[part]);

class Client {
  #field;
  #options;
  #listening = new AbortController();
  #shown = { place: undefined, answer: null, edits: [], time: 0 };
  #asking = null; // the one request in flight, so that answers cannot overtake each other
  #outdated = false;
  #composing = false;
  #replacing = false;
  #lastPress = null;
  #pressed = null; // the label that was under the pointer when it went down
  #modifierHeld = false;

  /**
   * ask(before, after, refine)  resolves to {edits}, or to null if there is no answer. It may later call `refine`
   *                             with a better answer. Any `ranked` edits in an answer have no slot: see `watch`.
   * buttons                     the bar's slots. Each is given its edit's label as its value, or is disabled.
   * show(state, edits, answer)  draws the bar. The state is waiting, ready, refined or failed.
   * digit(event)                the slot, from 1, that a key picks, or 0
   * accepts(event)              whether to heed an event at all
   * spaces                      the Spaces of an earlier client of the same field
   */
  constructor(field, { digit = shortcutDigit, accepts = () => true, spaces = new Spaces(), ...options }) {
    this.#field = field;
    this.#options = { digit, accepts, ...options };
    this.spaces = spaces;
    const { element } = field;
    const page = element.ownerDocument;
    this.#on(element, "beforeinput", (event) => this.#beforeInput(event));
    this.#on(element, "input", () => this.#replacing || this.#edited());
    this.#on(element, "keydown", (event) => this.#keyDown(event));
    this.#on(element, "pointerdown", () => spaces.forgetOwed());
    this.#on(element, "compositionstart", () => (this.#composing = true));
    this.#on(element, "compositionend", (event) => this.#composed(event.data));
    for (const name of ["focus", "keyup", "click"]) this.#on(element, name, () => this.refresh());
    this.#on(page, "selectionchange", () => element.matches(":focus") && this.refresh());
    for (const name of ["keydown", "keyup", "blur"]) {
      this.#on(page, name, (event) => (this.#modifierHeld = modified(event)));
    }
    this.#on(page, "pointercancel", () => (this.#pressed = null));
    for (const name of ["click", "contextmenu"]) this.#on(page, name, () => setTimeout(() => (this.#pressed = null)));
    for (const button of options.buttons) this.watch(button);
  }

  /** Stop listening and asking. */
  close() {
    this.#listening.abort();
  }

  /** Let a button, or any inside `area`, pick the edit whose label is its value. */
  watch(area) {
    const labelOf = (event) => event.target.closest("button")?.value;
    this.#on(area, "mousedown", (event) => event.preventDefault()); // the cursor and a phone's keyboard stay
    this.#on(area, "pointerdown", (event) => (this.#pressed = labelOf(event)));
    this.#on(area, "click", (event) => {
      const label = (event.detail && this.#pressed) || labelOf(event);
      this.#pressed = null;
      if (!label || this.#isTremor(event, event.detail ? "pointer" : "Enter")) return;
      this.#pick(({ edits, answer, unrefined }) => {
        return [edits, answer?.ranked, unrefined?.ranked].flat().find((edit) => edit?.label === label);
      });
    });
  }

  /** Pick if the key is a shortcut. The field's own keys come here unasked. */
  shortcut(event) {
    const slot = event.keyCode === 229 ? -1 : this.#options.digit(event) - 1; // 229: an input method has the key
    if (!this.#options.buttons[slot]) return;
    event.preventDefault();
    if (!event.repeat && !this.#isTremor(event, slot)) this.#pick(({ edits }) => edits[slot]);
  }

  /** Type as a key would. */
  type(typed) {
    const { before, selected } = this.#field.read();
    const change = selected ? { back: 0, text: typed } : this.spaces.type(before, typed);
    if (change.text) this.#replace(change, "type");
  }

  /** Ask if the text or the cursor has changed, or else if told to ask `again`. Resolves once the bar is current. */
  refresh(again = false) {
    this.#outdated ||= again;
    if (!this.#asking && !this.#replacing && this.#isBehind()) this.#asking = this.#catchUp();
    return this.#asking;
  }

  #on(target, name, handle) {
    const listener = (event) => void (this.#options.accepts(event) && handle(event));
    target.addEventListener(name, listener, { capture: true, signal: this.#listening.signal });
  }

  #isBehind() {
    if (this.#listening.signal.aborted) return false;
    const { place, asked } = this.#shown;
    if (this.#outdated || !samePlace(this.#field.read(), place)) return true;
    return Boolean(place) && question(place, this.spaces).before !== asked.before;
  }

  async #catchUp() {
    this.#options.show("waiting", this.#shown.edits, null);
    try {
      let next;
      do {
        this.#outdated = false;
        const place = this.#field.read();
        const turn = (next = { place, asked: place && question(place, this.spaces), edits: [], time: 0 });
        const refine = (answer) => this.#refine(turn, answer);
        turn.answer = await (place ? this.#options.ask(turn.asked.before, turn.asked.after, refine) : { edits: [] });
        this.#shown = turn;
      } while (this.#isBehind());
      next.time = performance.now();
      this.#show(next.answer ? "ready" : "failed", this.#fitting(next.answer));
    } finally {
      this.#asking = null;
    }
  }

  #fitting(answer) {
    const { asked, place } = this.#shown;
    if (place?.room === undefined || place.room === Infinity) return answer?.edits ?? [];
    return answer?.edits.filter((edit) => replacement(edit, asked, place, this.spaces)) ?? [];
  }

  #show(state, edits) {
    if (this.#listening.signal.aborted) return;
    const { buttons, show } = this.#options;
    this.#shown.edits = edits = edits.slice(0, buttons.length);
    buttons.forEach((button, slot) => {
      if (!edits[slot] && button.matches(":focus")) this.#field.element.focus();
      button.value = edits[slot]?.label ?? "";
      button.disabled = !edits[slot];
    });
    show(state, edits, this.#shown.answer);
  }

  /** A better answer must not swap the word that the writer is about to pick. */
  #refine(turn, answer) {
    const late = performance.now() - turn.time > REFINE_WITHIN;
    if (turn !== this.#shown || this.#asking || late || this.#pressed || this.#modifierHeld) return;
    const aimedAt = (button) => button.matches(matchMedia("(hover)").matches ? ":focus, :hover" : ":focus");
    const kept = this.#options.buttons.map((button, slot) => aimedAt(button) && turn.edits[slot]);
    const others = this.#fitting(answer).filter(({ label }) => !kept.some((edit) => edit?.label === label));
    [turn.unrefined, turn.answer] = [turn.answer, answer];
    this.#show("refined", kept.map((edit) => edit || others.shift()));
  }

  #isTremor(event, what) {
    const last = this.#lastPress;
    this.#lastPress = { what, time: event.timeStamp };
    return last?.what === what && event.timeStamp - last.time < TREMOR;
  }

  /** The bar may be a key behind. So a pick waits, and then a click means its label and a shortcut its slot. */
  async #pick(choose) {
    const [wanted, since] = [this.#field.read(), performance.now()];
    const asking = this.refresh();
    if (asking) await asking;
    const { asked, place } = this.#shown;
    if (!place || !samePlace(place, wanted) || performance.now() - since > PICK_WITHIN) return;
    const edit = !this.#listening.signal.aborted && choose(this.#shown);
    const change = edit && replacement(edit, asked, place, this.spaces);
    if (!change) return;
    this.#replace(change, "pick", this.spaces.picked(edit, change, place));
  }

  #replace({ back, forward = 0, text }, kind, stepBack = false) {
    const { element } = this.#field;
    this.#replacing = true;
    try {
      if (this.#composing) element.blur(); // ends the composition, as Android has one open for every word
      element.focus();
      this.#field.replace(back, forward, text, kind);
      if (stepBack) this.#field.stepBack();
    } finally {
      this.#replacing = false;
    }
    if (kind === "pick") this.refresh();
    else this.#edited();
  }

  #edited() {
    this.#lastPress = null;
    this.refresh();
  }

  #keyDown(event) {
    if (/^(Arrow|Home|End|Page)/.test(event.key) && !modified(event)) this.spaces.forgetOwed();
    // Enter on a button has brought the focus back here, where a second would break the line or send the form.
    const again = event.key === "Enter" && this.#lastPress?.what === "Enter";
    if (again && (event.repeat || this.#isTremor(event, "Enter"))) event.preventDefault();
    this.shortcut(event);
  }

  #beforeInput(event) {
    if (this.#replacing || event.defaultPrevented) return;
    if (event.inputType.startsWith("delete")) this.spaces.forgetOwed();
    const typed = { insertText: event.data, insertLineBreak: this.#field.multiline && "\n" }[event.inputType];
    const place = typed && event.cancelable && !this.#composing && this.#field.read();
    if (!place || place.selected) return;
    const change = this.spaces.type(place.before, typed);
    if (!change.back && change.text === typed) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // or an editor that inserts text itself would type it as well
    if (change.text) this.#replace(change, "type");
    else this.#edited();
  }

  /** A composition cannot be changed while it is open, so its spaces are put right once it ends. */
  #composed(typed) {
    this.#composing = false;
    const place = typed && !this.#replacing && this.#field.element.matches(":focus") && this.#field.read();
    if (!place || place.selected || !place.before.endsWith(typed)) return;
    const before = place.before.slice(0, -typed.length);
    const { back, text } = this.spaces.type(before, typed);
    if (!back && text === typed) return;
    // One character more is retyped, so that the replacement is never empty.
    const kept = text ? "" : before.slice(-1);
    this.#replace({ back: kept.length + back + typed.length, text: kept + text }, "type");
  }
}
