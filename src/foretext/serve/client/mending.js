// The offer to mend a likely mistake among the last few words, such as "becos → because".
//
// It has two buttons of its own after the slots, and a front end keeps their room free while there is no offer. So
// however late a check is answered, no slot moves or changes.

const MENDABLE = 6; // finished words before the cursor
const MOST_CHECKED = 400; // units
const SENTENCE_BREAK = /(?<=\p{Sentence_Terminal}[\p{Pe}\p{Quotation_Mark}]*\s)(?=\S)/u;
const CLOSED = /\p{Terminal_Punctuation}[\p{Pe}\p{Quotation_Mark}]*$/u;

/** The line before the cursor, up to the word that is being typed. It ends in a space, which may not be there yet. */
function finishedText({ before }, spaces) {
  const line = before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\ufffc")) + 1);
  const recent = line.length > MOST_CHECKED ? line.slice(-MOST_CHECKED).replace(/^\S*/, "") : line;
  const typing = spaces.at(before) === "owed" || CLOSED.test(recent) ? 0 : recent.split(/\s/).at(-1).length;
  const text = recent.slice(0, recent.length - typing);
  return { text: /\S$/.test(text) ? `${text} ` : text, start: before.length - recent.length };
}

class Mender {
  /** What the buttons offer, as {written, replacement, label} and its place in the text that was checked, or null. */
  offer = null;
  #options;
  #spaces;
  #place = null;
  #placed = 0; // when the text or the cursor last changed
  #checked = { text: "", offers: [] };
  #checking = false;

  /** The options are the `mending` that Client describes. */
  constructor(options, spaces) {
    this.#options = { declined: new Set(), ...options };
    this.#spaces = spaces;
  }

  /** Offer what is known of a place, or nothing if that is null, and have its words checked if they are new. */
  follow(place) {
    if (samePlace(place, this.#place)) return;
    [this.#place, this.#placed] = [place, performance.now()];
    this.#choose();
    if (!this.#checking) this.#catchUp();
  }

  /**
   * Where an offer's letters are at a place, as the arguments of `replaceBehind`. Null unless all that was checked
   * still stands there word for word, the mistake is among its last few words, and the replacement fits.
   */
  changeAt(place, { checked, start, written, replacement }) {
    if (!place || place.selected || replacement.length - written.length > (place.room ?? Infinity)) return null;
    const finished = finishedText(place, this.#spaces);
    const at = finished.text.lastIndexOf(checked);
    if (at < 0 || /\S/.test(finished.text.charAt(at - 1))) return null;
    const later = finished.text.slice(at + start + written.length).match(/\s\S+/g) ?? [];
    const back = place.before.length - (finished.start + at + start);
    return later.length < MENDABLE ? { back, length: written.length, text: replacement } : null;
  }

  /** Do not make this offer again after the same word. A spelling that is `kept` is left alone elsewhere too. */
  decline(kept = false) {
    if (!this.offer) return;
    const { declined, keep } = this.#options;
    const { checked, start, written, occurrence } = this.offer;
    declined.add(kept && !keep ? written.toLowerCase() : occurrence);
    if (kept) keep?.(written, checked.slice(0, start).toWellFormed());
    this.#choose();
  }

  /** The earliest mistake comes first, as it is the next to go out of reach, and a new one does not displace it. */
  #choose() {
    const { buttons, declined, show } = this.#options;
    const isOpen = ({ written, occurrence }) => !declined.has(written.toLowerCase()) && !declined.has(occurrence);
    const offer = this.#checked.offers.find((each) => isOpen(each) && this.changeAt(this.#place, each)) ?? null;
    const changed = offer?.label !== this.offer?.label;
    this.offer = offer;
    if (!changed) return;
    const names = offer ? [`Change “${offer.written}” to “${offer.replacement}”`, `Keep “${offer.written}”`] : [];
    buttons.forEach((button, index) => Object.assign(button, { disabled: !offer, ariaLabel: names[index] ?? null }));
    show(offer);
  }

  get #question() {
    if (!this.#place || this.#place.selected) return "";
    return finishedText(this.#place, this.#spaces).text.split(SENTENCE_BREAK).slice(-2).join("").trimStart();
  }

  async #catchUp() {
    this.#checking = true;
    try {
      for (let text; (text = this.#question) && text !== this.#checked.text; ) {
        const answer = await this.#options.check(text.toWellFormed());
        this.#checked = { text, offers: offersIn(text, answer?.mistakes ?? []) };
        // A finger may be on its way to the offer that is shown, which then stays until the next key.
        if (!this.offer || performance.now() - this.#placed < REFINE_WITHIN) this.#choose();
      }
    } finally {
      this.#checking = false;
    }
  }
}

/** A mistake counts code points, and an offer counts units. */
function offersIn(checked, mistakes) {
  const part = (from, to) => [...checked].slice(from, to).join("");
  return mistakes.flatMap(({ start, end, replacements: [replacement] }) => {
    const [before, written] = [part(0, start), part(start, end)];
    const occurrence = `${before.trimEnd().split(/\s/).at(-1)}\n${written}`.toLowerCase();
    const label = `${written} → ${replacement}`;
    return replacement ? [{ checked, start: before.length, written, replacement, label, occurrence }] : [];
  });
}
