// Which parts of a text the writer typed or picked. Only those are offered to the profile: not what they pasted, not
// the message that they answer, and not what a page put there.

const SURROUNDINGS = 700; // units beside a passage, in which the profile looks for a label such as "password"

/**
 * The typed parts of one draft, as lists of [from, to) ranges that are in order and do not overlap. The profile counts
 * nothing twice under one `id`. `fresh` ranges may be learned under this one, and `taught` ones were learned under an
 * earlier one. It is never changed, only replaced, so undo can keep an old one, and JSON can store it.
 */
class Typed {
  constructor({ id = crypto.getRandomValues(new Uint32Array(4)).join("-"), fresh = [], taught = [] } = {}) {
    Object.assign(this, { id, fresh, taught });
  }

  /** After a change to the text. What that inserted may be learned if it was `written` by the writer. */
  changed(change, written) {
    return new Typed({ id: this.id, fresh: shifted(this.fresh, change, written), taught: shifted(this.taught, change) });
  }

  /** The writer has said that all of the text is theirs. */
  whole(text) {
    const starts = [0, ...this.taught.map(([, to]) => to)];
    const gaps = starts.map((from, index) => [from, this.taught[index]?.[0] ?? text.length]);
    return new Typed({ ...this, fresh: gaps.filter(([from, to]) => from < to) });
  }

  /** All that is fresh has been learned, and need not be offered again. */
  learned() {
    return new Typed({ taught: [...this.taught, ...this.fresh].sort(([one], [other]) => one - other) });
  }

  /**
   * What to offer the profile, which takes whole sentences. A passage that ends its line is taken to go on with
   * `ending`: a space finishes a sentence that has its stop, and a line break finishes any.
   * A passage stops at the `caret`, where a word may be half changed. Its rest waits until the caret has left, since
   * as a passage of its own it would be learned as a new line. The `context` stands before the text, as it may end
   * with the label of a secret in the reply.
   */
  passages(text, ending, caret = -1, context = "") {
    return this.fresh.map(([from, end]) => {
      const to = from < caret && caret < end ? caret : end;
      const endsLine = /^ *(\n|$)/.test(text.slice(to, to + SURROUNDINGS));
      const before = (context && `${context}\n`) + text.slice(Math.max(from - SURROUNDINGS, 0), from);
      return {
        before: before.slice(-SURROUNDINGS).toWellFormed(),
        text: text.slice(from, to).toWellFormed() + (endsLine ? ending : ""),
        after: text.slice(to, to + SURROUNDINGS).toWellFormed(),
      };
    });
  }
}

/** The ranges after a change to the text. What it inserted is among them if it is `included`. */
function shifted(ranges, { at, removed, inserted }, included = false) {
  const [end, shift] = [at + removed.length, inserted.length - removed.length];
  const pieces = [
    ...ranges.map(([from, to]) => [from, Math.min(to, at)]),
    [at, included ? at + inserted.length : at],
    ...ranges.map(([from, to]) => [Math.max(from, end) + shift, to + shift]),
  ];
  const joined = [];
  for (const [from, to] of pieces.filter(([from, to]) => from < to)) {
    if (joined.at(-1)?.[1] === from) joined.at(-1)[1] = to;
    else joined.push([from, to]);
  }
  return joined;
}
