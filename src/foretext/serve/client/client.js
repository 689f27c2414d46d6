// The client that the app, the textarea script and the browser extension share. It asks for edits, applies the one
// that is picked, and looks after the spaces around it. It has no dependencies, and defines only `foretextClient`.
//
//   const client = new foretextClient.Client(foretextClient.textField(textarea), { ask, buttons, show });
//   client.configure({ keys: "function" }); // the bar's settings, which keys.js lists
//
// field.js describes the first argument.
// The client also paints the first edit in grey at the cursor, and handles Tab, Escape, the slots' keys and speech.
// A front end draws only its bar: `client.slots` buttons, SCALES[client.settings.size] times their normal size, each
// marked with `client.key(slot).short`.

const TREMOR = 350; // ms within which a second press is taken for a tremor
const PICK_WITHIN = 2000; // ms that a pick waits for the answer to the last key
const REFINE_WITHIN = 400; // ms after which a finger may be on its way to a word, which no event reveals
const GLANCE = 150; // ms after which the writer may have read the grey text
const PAUSE = 500; // ms without a key, after which the first suggestion is read out
// In an empty line and after a sentence there is no grey text, so that Tab goes on to the page's Send button.
const AT_REST = /(^|\n|[\p{Sentence_Terminal}…][\s\p{Pe}\p{Quotation_Mark}]*)\s*$/u;

/** What a composition has added. An Android keyboard may take the word that was picked into its composition too. */
function newlyComposed({ before, selected }, composition, spaces) {
  if (selected || !before.endsWith(composition)) return "";
  let length = 0;
  while (length < composition.length && !spaces.at(before.slice(0, before.length - length))) length += 1;
  return before.slice(before.length - length);
}

class Client {
  settings = SETTINGS;
  #field;
  #options;
  #listening = new AbortController();
  #shown = { place: undefined, answer: null, edits: [], time: 0 };
  #asking = null; // the one request in flight, so that answers cannot overtake each other
  #outdated = false;
  #composing = false;
  #composition = ""; // the text that an input method has open
  #replacing = false;
  #lastPress = null;
  #pressed = null; // the label that was under the pointer when it went down
  #modifierHeld = false;
  #picks = []; // those that wait for an answer, oldest first, each {choose, place, since}
  #ghost;
  #mender;
  #writing = false; // whether the writer has typed or clicked since the focus came, and since Escape
  #tabIgnored = false; // whether a Tab has beaten the answer since the last edit
  #pause = null;

  /**
   * ask(before, after, refine)  resolves to {edits}, or to null if there is no answer. It may later call `refine`
   *                             with a better answer. Any `ranked` edits in an answer have no slot: see `watch`.
   * buttons                     the bar's slots. Each is given its edit's label as its value, or is disabled.
   * show(state, edits, answer)  draws the bar. The state is waiting, ready, refined or failed.
   * slots(wanted)               how many of the buttons to use, given that setting. The client hides the others.
   * shift                       whether a slot's chord includes Shift
   * offering()                  whether the slots' keys are ours at present, rather than the page's
   * pageFonts                   whether the grey text may use the page's fonts, from which the page could learn it
   * accepts(event)              whether to heed an event at all
   * spaces                      the Spaces of an earlier client of the same field
   * mending                     given by a front end whose bar offers to mend the last few words. It has:
   *   check(text)               resolves to {mistakes}, or to null if there is no answer
   *   buttons                   the one that mends and the one that keeps, which are disabled without an offer
   *   show(offer)               draws the offer's `label`, or nothing if it is null
   *   keep(written, before)     optionally has later checks pass what the writer has kept
   *   declined                  optionally the Set that an earlier client had, so that no offer comes back
   */
  constructor(field, { spaces = new Spaces(), ...options }) {
    this.#field = field;
    const slots = (wanted) => wanted || options.buttons.length;
    this.#options = { slots, shift: false, offering: () => true, accepts: () => true, ...options };
    this.#ghost = new Ghost(field, options.pageFonts, this.#listening.signal);
    this.spaces = spaces;
    const { element } = field;
    const page = element.ownerDocument;
    this.#on(element, "beforeinput", (event) => this.#beforeInput(event));
    this.#on(element, "input", () => this.#replacing || this.#edited());
    this.#on(element, "keydown", (event) => this.#keyDown(event));
    this.#on(element, "pointerdown", () => spaces.forgetOwed());
    this.#on(element, "compositionstart", () => (this.#composing = true));
    this.#on(element, "compositionupdate", (event) => (this.#composition = event.data));
    this.#on(element, "compositionend", (event) => this.#composed(event.data));
    for (const name of ["focus", "keyup", "click"]) this.#on(element, name, () => this.refresh());
    this.#on(page, "selectionchange", () => element.matches(":focus") && this.refresh());
    for (const name of ["keydown", "keyup", "blur"]) {
      this.#on(page, name, (event) => (this.#modifierHeld = modified(event)));
    }
    this.#on(page, "pointercancel", () => (this.#pressed = null));
    for (const name of ["click", "contextmenu"]) this.#on(page, name, () => setTimeout(() => (this.#pressed = null)));
    for (const name of ["beforeinput", "click"]) this.#on(element, name, () => (this.#writing = true));
    this.#on(element, "blur", () => this.#replacing || this.#stopWriting());
    for (const target of new Set([page, element.getRootNode()])) this.#on(target, "scroll", () => this.#drawGhost());
    this.#on(page.defaultView, "resize", () => this.#drawGhost());
    for (const button of options.buttons) this.watch(button);
    if (options.mending) this.#startMending(options.mending);
  }

  /** How many edits to ask for. */
  get slots() {
    return Math.min(this.#options.slots(this.settings.slots), this.#options.buttons.length);
  }

  /** Apply the bar's settings. One that is left out has its default, and the same settings again change nothing. */
  configure(settings) {
    const chosen = Object.entries(SETTINGS).map(([name, usual]) => [name, settings?.[name] ?? usual]);
    if (chosen.every(([name, value]) => this.settings[name] === value)) return;
    this.settings = Object.fromEntries(chosen);
    if (this.settings.speak) globalThis.speechSynthesis?.getVoices(); // A browser loads them when first asked.
    this.#outdated = true;
    queueMicrotask(() => this.refresh()); // `ask` may be the caller, whose answer is then asked for again
  }

  /** The names of a slot's key, as `slotKey` gives them. */
  key(slot) {
    return slotKey(slot, this.settings.keys, this.#options.shift);
  }

  /** The names of the keys that mend and keep. */
  get mendingKeys() {
    return mendingKeys(this.slots, this.settings.keys, this.#options.shift);
  }

  /** Withdraw the offer to mend for good. Escape does this once there is no grey text. */
  dismissOffer() {
    this.#mender?.decline();
  }

  /** The cursor's {left, top, bottom} in the viewport. */
  caret() {
    return this.#ghost.caret();
  }

  /** Show the same edits again without asking, for a bar whose number of slots or layout has changed. */
  redraw() {
    const { answer, edits, unrefined } = this.#shown;
    if (answer && !this.#asking) this.#show(unrefined ? "refined" : "ready", edits);
  }

  /** Stop listening and asking. */
  close() {
    this.#listening.abort();
    this.#mender?.follow(null);
    clearTimeout(this.#pause);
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
      this.#pick(() => this.#labelled(label));
    });
    for (const name of ["pointerover", "focusin"]) {
      this.#on(area, name, (event) => this.settings.speak && this.#say(this.#labelled(labelOf(event))));
    }
  }

  /** Pick if the key is a shortcut. The field's own keys come here unasked. */
  shortcut(event) {
    if (forInputMethod(event) || !this.#options.offering()) return;
    if (this.settings.speak && modified(event) && event.code === "Digit0") return this.#sayAll(event);
    const chord = shortcutDigit(event, this.#options.shift);
    if (chord && this.settings.keys === "digits" && this.#focused) {
      event.preventDefault();
      return this.type(String(chord));
    }
    const slot = (chord || this.#singleDigit(event)) - 1;
    if (slot < 0 || slot >= this.slots) return this.#mendingKey(event, slot);
    event.preventDefault();
    if (!event.repeat && !this.#isTremor(event, slot)) this.#pick(() => this.#shown.edits[slot]);
  }

  /** Type as a key would. */
  type(typed) {
    const place = this.#field.read();
    if (!place) return;
    const { before, selected } = place;
    if (typed) this.#replace({ back: 0, text: selected ? typed : this.spaces.type(before, typed) }, "type");
  }

  /** Ask if the text or the cursor has changed, or else if told to ask `again`. Resolves once the bar is current. */
  refresh(again = false) {
    this.#outdated ||= again;
    if (!this.#asking && !this.#replacing && this.#isBehind()) this.#asking = this.#catchUp();
    this.#drawGhost();
    return this.#asking;
  }

  #on(target, name, handle) {
    const listener = (event) => void (this.#options.accepts(event) && handle(event));
    target.addEventListener(name, listener, { capture: true, signal: this.#listening.signal });
  }

  get #focused() {
    return this.#field.element.matches(":focus");
  }

  /** The place to ask about. A pick that waits needs the answer for the place where it was made. */
  get #place() {
    return this.#picks.length ? this.#picks[0].place : this.#field.read();
  }

  #isBehind() {
    if (this.#listening.signal.aborted) return false;
    const { place, asked } = this.#shown;
    if (this.#outdated || !samePlace(this.#place, place)) return true;
    return Boolean(place) && this.#question(place).before !== asked.before;
  }

  async #catchUp() {
    this.#options.show("waiting", this.#shown.edits, null);
    try {
      let next;
      do {
        this.#outdated = false;
        const place = this.#place;
        const turn = (next = { place, asked: place && this.#question(place), edits: [], time: 0 });
        const refine = (answer) => this.#refine(turn, answer);
        const after = place && turn.asked.after + this.#beyond(place);
        turn.answer = await (place ? this.#options.ask(turn.asked.before, after, refine) : { edits: [] });
        this.#shown = turn;
      } while (this.#isBehind());
      next.time = performance.now();
      this.#show(next.answer ? "ready" : "failed", this.#fitting(next.answer));
      // The check follows the edits, so it never holds them up, and is asked only where they were allowed.
      if (!this.#listening.signal.aborted) this.#mender?.follow(next.answer && this.settings.mend ? next.place : null);
    } finally {
      this.#asking = null;
    }
    this.#drawGhost();
  }

  /** The text that follows a place's `after`, such as a quoted mail. No edit reaches into it. */
  #beyond({ after }) {
    const far = after.length < AFTER ? "" : this.#field.read(FAR_AFTER)?.after;
    return far?.startsWith(after) ? far.slice(after.length) : "";
  }

  /** A word that is being composed cannot yet be given the space that it is owed, so it is asked about as if it had. */
  #question(place) {
    const word = newlyComposed(place, this.#composition, this.spaces);
    const head = place.before.slice(0, place.before.length - word.length);
    const unspaced = word && this.spaces.due(head, word) ? word : "";
    const spaced = unspaced ? { ...place, before: `${head} ${word}`, room: (place.room ?? Infinity) - 1 } : place;
    return { ...question(spaced, this.spaces), spaced, unspaced };
  }

  /** An edit of the answer that is shown, as the arguments of `replace`. Null if it cannot fit. */
  #change(edit) {
    const { asked } = this.#shown;
    const { spaced, unspaced: word } = asked;
    const change = replacement(edit, asked, spaced);
    if (!change || !word) return change;
    if (change.back > word.length) return { ...change, back: change.back - 1 };
    return { ...change, back: word.length, text: ` ${word.slice(0, word.length - change.back)}${change.text}` };
  }

  #fitting(answer) {
    const { place } = this.#shown;
    if (place?.room === undefined || place.room === Infinity) return answer?.edits ?? [];
    return answer?.edits.filter((edit) => this.#change(edit)) ?? [];
  }

  #show(state, edits) {
    if (this.#listening.signal.aborted) return;
    const { buttons, show } = this.#options;
    this.#shown.edits = edits = edits.slice(0, this.slots);
    buttons.forEach((button, slot) => {
      if (!edits[slot] && button.matches(":focus")) this.#field.element.focus();
      button.value = edits[slot]?.label ?? "";
      button.disabled = !edits[slot];
      button.hidden = slot >= this.slots;
      button.setAttribute("aria-keyshortcuts", this.key(slot).aria);
      if (edits[slot]?.language) button.lang = edits[slot].language;
    });
    this.#options.mending?.buttons.forEach((button, index) => (button.ariaKeyShortcuts = this.mendingKeys[index].aria));
    const [edit] = edits;
    const change = edit && this.#change(edit);
    this.#ghost.offer = change && { edit, place: this.#shown.place, change };
    clearTimeout(this.#pause);
    if (edit) this.#pause = setTimeout(() => this.#paused(edit), PAUSE);
    show(state, edits, this.#shown.answer);
  }

  /** A better answer must not swap the word that the writer is about to pick. */
  #refine(turn, answer) {
    const late = performance.now() - turn.time > REFINE_WITHIN;
    if (turn !== this.#shown || this.#asking || late || this.#pressed || this.#modifierHeld) return;
    const aimedAt = (button) => button.matches(matchMedia("(hover)").matches ? ":focus, :hover" : ":focus");
    const kept = this.#options.buttons.map((button, slot) => aimedAt(button) && turn.edits[slot]);
    if (this.#ghost.visible && performance.now() - turn.time > GLANCE) kept[0] = turn.edits[0];
    const others = this.#fitting(answer).filter(({ label }) => !kept.some((edit) => edit?.label === label));
    [turn.unrefined, turn.answer] = [turn.answer, answer];
    this.#show("refined", kept.map((edit) => edit || others.shift()));
    this.#drawGhost();
  }

  #labelled(label) {
    const { edits, answer, unrefined } = this.#shown;
    return [edits, answer?.ranked, unrefined?.ranked].flat().find((edit) => edit && edit.label === label);
  }

  /** A key that types is a slot's only in the field, while there are suggestions, and outside a number. */
  #singleDigit(event) {
    const digit = singleDigit(event, this.settings.keys);
    if (!digit || this.settings.keys === "function") return digit;
    const place = this.#focused && this.#field.read();
    const inNumber = place && this.settings.keys === "digits" && IN_A_NUMBER.test(place.before.slice(-2));
    return place && !inNumber && this.#options.buttons.some((button) => !button.disabled) ? digit : 0;
  }

  // The grey text

  #stopWriting() {
    this.#writing = false;
    this.#lastPress = null;
    this.#drawGhost();
  }

  /** The place of the cursor, if grey text may stand there. An input method has its own use for Tab. */
  #ghostPlace() {
    const wanted = this.settings.ghost && this.#field.caret && this.#writing && !this.#composing && this.#focused;
    const place = wanted && !this.#listening.signal.aborted && this.#field.read();
    return place && !place.selected && !AT_REST.test(place.before.slice(-AFTER)) ? place : null;
  }

  #drawGhost() {
    if (!this.#replacing) this.#ghost.follow(this.#picks.length ? null : this.#ghostPlace());
  }

  #tab(event) {
    const seen = this.#ghost.visible;
    this.refresh(); // The page may have changed the text without an event.
    const place = this.#ghostPlace();
    const again = this.#isRepeat(event, "Tab");
    // A Tab that beats the answer takes nothing unseen. Nor does it leave the field, where the next keys would be lost
    // or would press Send. A second one does leave, so that a hung server traps nobody.
    const early = place && this.#asking && this.#ghost.offer && !this.#tabIgnored;
    if (!again && !early && !this.#ghost.visible) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // or an editor would indent as well
    if (again || event.repeat) return;
    this.#tabIgnored = !seen || !this.#ghost.visible;
    if (this.#tabIgnored) return;
    this.#apply(this.#ghost.offer.edit, place, this.#ghost.changeAt(place));
    this.#lastPress = { what: "Tab", time: event.timeStamp };
  }

  #escape(event) {
    if (this.#ghost.visible || this.#mender?.offer) {
      // This press must not also close the page's dialog, with the draft in it. The next one is the page's.
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    if (!this.#ghost.visible) this.dismissOffer();
    this.#stopWriting();
    hush();
  }

  // The offer to mend

  #startMending(mending) {
    const mender = (this.#mender = new Mender(mending, this.spaces));
    for (const [index, button] of mending.buttons.entries()) {
      let pressed;
      this.#on(button, "mousedown", (event) => event.preventDefault());
      this.#on(button, "pointerdown", () => (pressed = mender.offer?.label));
      this.#on(button, "click", (event) => {
        const swapped = event.detail && pressed !== mender.offer?.label;
        if (!swapped && !this.#isTremor(event, event.detail ? "pointer" : "Enter")) this.#answerOffer(index);
      });
      for (const name of ["pointerover", "focusin"]) {
        this.#on(button, name, () => this.settings.speak && this.#say({ label: button.ariaLabel }));
      }
    }
  }

  /** Without an offer these keys are the page's. */
  #mendingKey(event, slot) {
    const matches = (key) => (key.mark ? modified(event) && event.key === key.mark : key.slot === slot);
    const index = this.#mender ? this.mendingKeys.findIndex(matches) : -1;
    if (index < 0) return;
    const again = this.#isRepeat(event, event.code);
    if (!this.#mender.offer && !again) return;
    event.preventDefault();
    this.#lastPress = { what: event.code, time: event.timeStamp };
    if (!again) this.#answerOffer(index);
  }

  /** `index` is that of the button. */
  #answerOffer(index) {
    const { offer } = this.#mender;
    if (!offer || this.#picks.length) return;
    if (index === 0) return this.#mend(offer);
    this.#field.element.focus();
    this.#mender.decline(true);
  }

  /** The letters are looked for afresh, as the text may have changed since the offer was drawn. */
  #mend(offer) {
    const composition = this.#composing && this.#composition;
    this.#write(() => {}); // This ends a composition, which may then be owed a space.
    if (composition) this.#composed(composition);
    const place = this.#field.read();
    const change = this.#mender.changeAt(place, offer);
    if (change) {
      const { back, length, text } = change;
      const start = place.before.length - back;
      this.spaces.moved(place.before, place.before.slice(0, start) + text + place.before.slice(start + length));
      this.#write(() => this.#field.replaceBehind(back, length, text));
      this.#mender.follow(null);
    }
    queueMicrotask(() => this.refresh()); // An editor may put the cursor back only in a microtask.
  }

  // Speech

  #paused(edit) {
    if (this.#asking) return;
    if (this.#ghost.visible) this.#ghost.announce(edit.language ?? "");
    if (this.settings.speak && this.#writing) this.#say(edit);
  }

  #say(edit) {
    clearTimeout(this.#pause);
    if (edit) say(edit.label, edit.language);
  }

  async #sayAll(event) {
    event.preventDefault();
    await this.refresh();
    const { edits } = this.#shown;
    const named = edits.flatMap((edit, slot) => (edit ? `${this.key(slot).short}: ${edit.label}.` : []));
    const offered = this.#mender?.offer ? this.#options.mending.buttons : [];
    named.push(...offered.map((button, index) => `${this.mendingKeys[index].short}: ${button.ariaLabel}.`));
    this.#say({ label: named.join(" "), language: edits[0]?.language });
  }

  // Picks and keys

  /** Whether a key that has just done its job is still held, or has come again as a tremor. */
  #isRepeat(event, what) {
    return this.#lastPress?.what === what && (event.repeat || event.timeStamp - this.#lastPress.time < TREMOR);
  }

  #isTremor(event, what) {
    const last = this.#lastPress;
    this.#lastPress = { what, time: event.timeStamp };
    return last?.what === what && event.timeStamp - last.time < TREMOR;
  }

  /** The bar may be a key behind. So a pick waits, and then a click means its label and a shortcut its slot. */
  async #pick(choose) {
    if (this.#picks.push({ choose, place: this.#field.read(), since: performance.now() }) > 1) return;
    try {
      while (this.#picks.length) {
        const asking = this.refresh();
        if (asking) await asking;
        this.#settle(this.#picks.shift());
      }
    } finally {
      this.#picks = [];
    }
    this.refresh();
  }

  #settle({ choose, place, since }) {
    const overtaking = typedBetween(place, this.#field.read());
    if (overtaking === null || !samePlace(place, this.#shown.place) || performance.now() - since > PICK_WITHIN) return;
    const edit = !this.#listening.signal.aborted && choose();
    const change = edit && this.#change(edit);
    if (change) this.#apply(edit, place, change, overtaking);
  }

  /** Make a pick's change at a place. Keys that have overtaken the pick are typed again after it. */
  #apply(edit, place, change, overtaking = "") {
    const stepBack = this.spaces.picked(edit, change, place);
    const [head, gap] = [place.before.slice(0, place.before.length - change.back), stepBack ? " " : ""];
    const before = head + change.text.slice(0, change.text.length - gap.length);
    const after = (gap + place.after.slice(change.forward)).slice(0, AFTER);
    const text = this.#retype(overtaking, place, { before, selected: "", after }).slice(head.length) + gap;
    this.#replace({ ...change, back: change.back + overtaking.length, text }, "pick", stepBack);
  }

  /** The text before the cursor once keys typed at `place` are typed at `moved`. Picks made among them move too. */
  #retype(keys, place, moved) {
    const waiting = this.#picks.map((pick) => [pick, typedBetween(place, pick.place)]);
    let [before, typed] = [moved.before, ""];
    for (const key of ["", ...keys]) {
      if (key) before += this.spaces.type(before, key);
      typed += key;
      for (const [pick, earlier] of waiting) {
        if (earlier === typed) pick.place = { ...pick.place, ...moved, before: before.slice(-BEFORE) };
      }
    }
    return before;
  }

  #replace({ back, forward = 0, text }, kind, stepBack = false) {
    this.#write(() => {
      this.#field.replace(back, forward, text, kind);
      if (stepBack) this.#field.stepBack();
    });
    if (kind === "pick") this.refresh();
    else this.#edited();
  }

  /** Give the field the focus and call `change`, whose events are not taken for the writer's. */
  #write(change) {
    const { element } = this.#field;
    this.#replacing = true;
    try {
      if (this.#composing) element.blur(); // ends the composition, as Android has one open for every word
      element.focus();
      change();
    } finally {
      this.#replacing = false;
    }
    this.#writing = true;
    if (this.#field.caret && !element.isContentEditable) revealCaret(element, this.caret());
  }

  #edited() {
    this.#lastPress = null;
    [this.#writing, this.#tabIgnored] = [true, false];
    hush();
    this.refresh();
  }

  #keyDown(event) {
    if (/^(Arrow|Home|End|Page)/.test(event.key) && !modified(event)) this.spaces.forgetOwed();
    // Enter on a button has brought the focus back here, where a second would break the line or send the form.
    const again = event.key === "Enter" && this.#lastPress?.what === "Enter";
    if (again && (event.repeat || this.#isTremor(event, "Enter"))) event.preventDefault();
    const plain = unmodified(event) && !event.shiftKey && !event.isComposing && !forInputMethod(event);
    if (plain && event.key === "Tab") this.#tab(event);
    else if (plain && event.key === "Escape") this.#escape(event);
    else this.shortcut(event);
  }

  #beforeInput(event) {
    if (this.#replacing || event.defaultPrevented) return;
    this.spaces.editing(event.inputType, this.#field.read());
    const typed = { insertText: event.data, insertLineBreak: this.#field.multiline && "\n" }[event.inputType];
    const place = typed && event.cancelable && !this.#composing && this.#field.read();
    if (!place || place.selected) return;
    const text = this.spaces.type(place.before, typed);
    if (text === typed) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // or an editor that inserts text itself would type it as well
    if (text) this.#replace({ back: 0, text }, "type");
    else this.refresh();
  }

  /** A composition cannot be changed while it is open, so its spaces are put right once it ends. */
  #composed(composition) {
    [this.#composing, this.#composition] = [false, ""];
    const place = !this.#replacing && this.#focused && this.#field.read();
    const typed = place && newlyComposed(place, composition, this.spaces);
    const text = typed && this.spaces.type(place.before.slice(0, -typed.length), typed);
    if (text !== typed) this.#replace({ back: typed.length, text }, "type");
    else this.refresh();
  }
}
