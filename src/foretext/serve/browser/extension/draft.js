// Follows a field's text, to tell the writer's own changes from a page's, and offers what they wrote to the profile.
"use strict";

const lettersOf = (text) => text.replace(/[^\p{L}\p{M}\p{N}]/gu, "");

class Draft {
  context = ""; // the message being answered
  #text = "";
  #typed = new foretextClient.Typed();
  #expected = ""; // letters that the writer has typed, and that have not yet been seen in the text
  #removing = false; // whether the writer's last edit took text away
  #mending = false; // whether it was made some way before the cursor

  /** The writer has made an edit of an InputEvent's type. */
  expect(inputType, text, mending = false) {
    this.#mending = mending;
    this.#removing = /^(delete|history)/.test(inputType);
    this.#expected = /^insert(Text|CompositionText)$/.test(inputType) ? this.#expected + lettersOf(text ?? "") : "";
  }

  /** Take note of the text as it is now. */
  follow({ text, caret }) {
    if (text === this.#text) return;
    if (!text.trim() && this.#removing) this.forget();
    else if (!text.trim()) this.finish(); // A page empties a field when it sends the message.
    const change = foretextClient.difference(this.#text, text, this.#mending ? 0 : caret);
    const letters = lettersOf(change.inserted);
    this.#typed = this.#typed.changed(change, this.#expected.includes(letters));
    this.#text = text;
    if (letters) this.#expected = "";
  }

  /** Nothing that is in the field now will be learned. */
  forget() {
    this.#text = this.#expected = "";
    this.#typed = new foretextClient.Typed();
  }

  /** The writer has left the field, and may come back in the middle of a word. */
  pause() {
    this.#offer(" ");
  }

  /** The text is done with, so a last sentence is whole even without its stop. */
  finish() {
    this.#offer("\n");
    this.forget();
  }

  #offer(ending) {
    const passages = this.#typed.passages(this.#text, ending, -1, this.context);
    if (passages.length) line.request({ type: "learn", draft: this.#typed.id, passages });
  }
}
