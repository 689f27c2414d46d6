// The extension's work in one field, from the writer's first key or click there until the focus leaves.
//
// A page can change a field's text and move its cursor, and the events that follow are as trusted as the writer's.
// So events alone ask the host nothing. Only a real key or click does, for the short time that an editor may take.
"use strict";

const PERMIT = { questions: 3, lasts: 500 }; // for each key or click; ms
const CHECK_EVERY = 500; // ms, for what no event tells: a field that has moved, been emptied or been removed
const remembered = new WeakMap(); // element -> what outlasts a session in it
const declined = new Set(); // the offers to mend that the writer has turned down on this page

class Session {
  #ending = new AbortController();
  #bar;
  #field;
  #client;
  #draft;
  #state = null; // what the host last said of this site
  #permit = { questions: 0 };
  #unanswered = false;
  #dismissed = false;
  #contextSettled = false;

  constructor(element) {
    const { signal } = this.#ending;
    if (!remembered.has(element)) remembered.set(element, { spaces: new foretextClient.Spaces(), draft: new Draft() });
    const { spaces, draft } = remembered.get(element);
    const field = isTextBox(element) ? boxField(element, signal) : richField(element, signal);
    const mends = !element.closest("[data-foretext-mend=false]");
    [this.element, this.#field, this.#draft, this.#bar] = [element, field, draft, new Bar(field, mends, signal)];
    const guarded = {
      ...field,
      read: (reach) => (!this.#dismissed && isForProse(element) && !pageIsOffering(element) ? field.read(reach) : null),
      replace: (back, forward, text, kind) => {
        this.#expect(text, kind);
        field.replace(back, forward, text);
      },
      replaceBehind: (back, length, text) => {
        this.#expect(text, "mend");
        field.replaceBehind(back, length, text);
      },
    };
    const mending = {
      check: (text) => line.request({ type: "check", text }),
      keep: (written, before) => line.request({ type: "keep", written, before, learning: this.#state?.learning }),
      show: (offer) => this.#bar.drawOffer(offer, this.#client),
      buttons: this.#bar.mendButtons,
      declined,
    };
    this.#client = new foretextClient.Client(guarded, {
      ask: (...question) => this.#ask(...question),
      show: (state) => this.#bar.draw(state, this.#client),
      // Chromium does not mark the end of a composition as trusted. A false one could only move a space.
      accepts: (event) => event.isTrusted || event.type === "compositionend",
      offering: () => this.#offering,
      slots: () => slotCount(this.#client.settings, mends),
      buttons: this.#bar.buttons,
      mending: mends ? mending : undefined,
      spaces,
    });
    const follow = () => this.#bar.follow(this.#client);
    for (const target of new Set([window, element.getRootNode()])) {
      target.addEventListener("scroll", follow, { capture: true, passive: true, signal });
    }
    addEventListener("resize", () => this.#client.redraw(), { signal });
    const timer = setInterval(() => this.check(), CHECK_EVERY);
    signal.addEventListener("abort", () => clearInterval(timer));
    this.#allowQuestions();
    this.#client.refresh();
  }

  get open() {
    return !this.#ending.signal.aborted;
  }

  /** Whether the shortcuts are ours. With no bar they are the page's and the browser's. */
  get #offering() {
    return !this.#dismissed && !this.#unanswered && this.#state?.on !== false && !this.#bar.withheld;
  }

  /** A real key or click, before the page hears of it. */
  heed(event) {
    if (event.composedPath().includes(this.#bar.host)) return;
    if (event.type === "keydown") this.#track();
    if (event.type === "keydown" && event.key === "Escape" && !event.isComposing) return this.#dismiss(event);
    // The writer is choosing among the words that they see, so the page may not have others put in their place.
    const single = event.type === "keydown" && foretextClient.singleDigit(event, this.#client.settings.keys);
    if (single || foretextClient.modified(event)) return void this.#endQuestions(this.#permit);
    this.#allowQuestions();
    if (event.type === "beforeinput") {
      this.#draft.expect(event.inputType, event.data);
      this.#dismissed = false;
    }
    if (event.type === "click") this.#contextSettled = false;
    if (event.type === "keyup" || event.type === "click") this.#client.refresh(this.#unanswered);
  }

  check() {
    if (focusedElement() !== this.element || !document.hasFocus()) return this.close();
    this.#track();
    this.#client.refresh();
    this.#bar.follow(this.#client);
  }

  /** `leaving` says that the page is going, as when a form is sent. */
  close(leaving = false) {
    if (!this.open) return;
    this.#ending.abort();
    this.#client.close();
    if (!this.#state?.learning) return this.#draft.forget();
    this.#track();
    if (leaving) return this.#draft.finish();
    this.#draft.pause();
    // The click that took the focus may be on Send, after which the page empties the field or removes it.
    setTimeout(() => {
      const { isConnected, value, textContent } = this.element;
      if (!isConnected || !(value ?? textContent).trim()) this.#draft.finish();
    }, 2 * CHECK_EVERY);
  }

  #dismiss(event) {
    if (this.#bar.visible) {
      // This press must not also close the page's dialog, with the draft in it. The next one is the page's.
      event.preventDefault();
      event.stopImmediatePropagation();
      this.#client.dismissOffer();
    }
    this.#dismissed = true;
    this.#bar.hide();
    this.#client.refresh();
  }

  /** The client is about to write, for a "pick", to "mend" a word, or to "type" as the writer did. */
  #expect(text, kind) {
    this.#track();
    this.#draft.expect("insertText", text, kind === "mend");
    if (kind !== "type") this.#allowQuestions();
  }

  #allowQuestions() {
    const permit = (this.#permit = { questions: PERMIT.questions });
    setTimeout(() => this.#endQuestions(permit), PERMIT.lasts);
  }

  async #endQuestions(permit) {
    await this.#client.refresh(); // The writer's own last change may still be waiting for its turn.
    permit.questions = 0;
  }

  async #ask(before, after, refine) {
    this.#track();
    const permitted = this.#permit.questions > 0;
    this.#permit.questions -= 1;
    const answer = permitted ? await this.#edits(before.toWellFormed(), after.toWellFormed(), refine) : null;
    this.#unanswered = !answer;
    return answer;
  }

  /** No text leaves a site where the extension is off. */
  async #edits(before, after, refine) {
    if (!this.#state?.on) this.#note(await line.request({ type: "state" }));
    if (!this.#state?.on) return null;
    const context = this.#context(before);
    this.#note(await line.request({ type: "edits", before, after, context, slots: this.#client.slots }, refine));
    return this.#state;
  }

  /**
   * The neural model reads a context that has changed all over again, and many a page has a clock. So the page is read
   * until the reply has begun, and after that only on a click.
   */
  #context(before) {
    const begun = Boolean(before.trim());
    if (!this.#state.context) this.#draft.context = "";
    else if (!begun || !this.#contextSettled) this.#draft.context = contextOf(this.element, this.#bar.host);
    this.#contextSettled = begun;
    return this.#draft.context;
  }

  #note(state) {
    this.#state = state;
    if (state) this.#client.configure(state.bar);
  }

  /** Until the host has answered, the site may be one to learn from. */
  #track() {
    if (!this.element.isConnected) return;
    if (this.#state?.learning === false || mayBeSecret(this.element)) return this.#draft.forget();
    const whole = this.#field.whole();
    if (whole) this.#draft.follow(whole);
  }
}
