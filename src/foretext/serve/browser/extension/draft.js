// Which parts of a field's text the writer typed or picked. Only those are offered to the profile: not what they
// pasted, not the message that they answer, and not what the page put there.
"use strict";

const CONTEXT = 40; // units before a passage, by which the host tells whether it starts a sentence
const lettersOf = (text) => text.replace(/[^\p{L}\p{M}\p{N}]/gu, "");
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

class Draft {
  #id = newId(); // the profile counts nothing twice under one id
  #text = "";
  #typed = ""; // a "1" for each unit of the text that was typed, and a "0" for each other
  #expected = ""; // letters that the writer has typed, and that have not yet been seen in the text
  #removing = false; // whether the writer's last edit took text away

  /** The writer has made an edit of an InputEvent's type. */
  expect(inputType, text) {
    this.#removing = /^(delete|history)/.test(inputType);
    this.#expected = /^insert(Text|CompositionText)$/.test(inputType) ? this.#expected + lettersOf(text ?? "") : "";
  }

  /** Take note of the text as it is now. */
  follow({ text, caret }) {
    if (text === this.#text) return;
    if (!text.trim() && this.#removing) this.forget();
    else if (!text.trim()) this.finish(); // A page empties a field when it sends the message.
    const { at, removed, inserted } = foretextClient.difference(this.#text, text, caret);
    const mark = this.#expected.includes(lettersOf(inserted)) ? "1" : "0";
    this.#typed = this.#typed.slice(0, at) + mark.repeat(inserted.length) + this.#typed.slice(at + removed.length);
    this.#text = text;
    if (lettersOf(inserted)) this.#expected = "";
  }

  /** Nothing that is in the field now will be learned. */
  forget() {
    this.#text = this.#typed = this.#expected = "";
    this.#id = newId();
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
    const text = this.#text;
    const passages = [...this.#typed.matchAll(/1+/g)].map(({ 0: marks, index: from }) => {
      const to = from + marks.length;
      const endsLine = /^ *(\n|$)/.test(text.slice(to, to + CONTEXT));
      return {
        before: text.slice(Math.max(from - CONTEXT, 0), from).toWellFormed(),
        text: text.slice(from, to).toWellFormed() + (endsLine ? ending : ""),
      };
    });
    if (passages.length) line.request({ type: "learn", draft: this.#id, passages });
  }
}
