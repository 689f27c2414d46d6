// The space after a pick. It is never put in the field: it is owed, and the next word gets it. So a mark stays as it
// is typed, and no message ends in a stray space.

const STARTS_A_WORD = /^[\p{L}\p{N}]/u;
const ENDS_A_WORD = /[\p{L}\p{M}\p{N}\p{Terminal_Punctuation}\p{Pe}]$/u;
// A mark and a letter that are not parts of one token, as they are in "report.pdf", "U.S", "3,5" and "so...on".
const NEW_CLAUSE = /([,?!]\p{L}|(\p{Ll}|\bI)\.\p{Lu})$/u;
const MARK = /^[.,?!]$/;
const KEY_LENGTH = 32;
const MOST_SPACES = 200;

/**
 * The places where a space is due. One is "owed" straight after a pick. It is "deferred" if the writer typed a mark
 * there, and then only a new clause gets it.
 * Each is known by the text before it, not by its position, so it holds across any editor's undo and redo.
 */
class Spaces {
  #places = new Map();

  at(before) {
    return this.#places.get(before.slice(-KEY_LENGTH))?.kind;
  }

  /** `spacedMarks` get an owed space as a word does, like "?" in French. With no kind, the place is forgotten. */
  note(before, kind, spacedMarks = "") {
    this.#places.delete(before.slice(-KEY_LENGTH));
    if (kind) this.#places.set(before.slice(-KEY_LENGTH), { kind, spacedMarks });
    if (this.#places.size > MOST_SPACES) this.#places.delete(this.#places.keys().next().value);
  }

  /** The text before a place has been changed further back. */
  moved(before, changed) {
    const { kind, spacedMarks } = this.#places.get(before.slice(-KEY_LENGTH)) ?? {};
    this.note(changed, kind, spacedMarks);
  }

  forgetOwed() {
    this.#places.clear();
  }

  /** What is deleted, typed over or begun afresh owes nothing, even if the same words are written again. */
  editing(inputType, place) {
    // A browser selects the word that is being composed each time that it replaces it.
    const afresh = place?.selected ? inputType !== "insertCompositionText" : !place?.before;
    if (inputType.startsWith("delete") || (afresh && inputType.startsWith("insert"))) this.forgetOwed();
  }

  /** The arguments that `note` takes to restore each place. */
  list() {
    return [...this.#places].map(([before, { kind, spacedMarks }]) => [before, kind, spacedMarks]);
  }

  /** Whether a space is due between `before` and `text`. */
  due(before, text) {
    const { kind, spacedMarks } = this.#places.get(before.slice(-KEY_LENGTH)) ?? {};
    const [first] = text;
    if (kind === "deferred") return NEW_CLAUSE.test(before.slice(-4) + first);
    // A spaced mark that follows another, as in "quoi ?!", shares its space.
    return kind === "owed" && (STARTS_A_WORD.test(text) || (spacedMarks.includes(first) && !/[?!]$/.test(before)));
  }

  /** What to insert when the writer types after `before`. */
  type(before, typed) {
    // A writer who picks "today?" will often type the mark as well. Typed once more, it is meant.
    if (this.at(before) === "owed" && MARK.test(typed) && before.endsWith(typed)) {
      this.note(before, "deferred");
      return "";
    }
    const text = this.due(before, typed) ? ` ${typed}` : typed;
    this.note(before + text, this.at(before) && MARK.test(typed) && "deferred");
    return text;
  }

  /**
   * Owe the space after an edit that is about to be made as `change`. Returns whether the cursor must then step back:
   * a space that parts the pick from the text that follows stays after the cursor, so that typing cannot run into it.
   */
  picked(edit, { back, text }, { before }) {
    const stepBack = text.endsWith(" ");
    const written = before.slice(0, before.length - back) + (stepBack ? text.slice(0, -1) : text);
    const owed = edit.text.endsWith(" ") || ENDS_A_WORD.test(written.slice(-2));
    this.note(written, owed && "owed", edit.spaced_marks);
    return stepBack;
  }
}

/** What to ask about a place: a selected word as if it had just been typed, and an owed space as if it were there. */
function question({ before, selected, after }, spaces) {
  const [, word = "", rest = ""] = /^([\p{L}\p{M}'’]{1,48})( ?)$/u.exec(selected) ?? [];
  const owed = !selected && spaces.at(before) === "owed" ? " " : "";
  return { before: before + word + owed, after: rest + after };
}

/** An edit, which counts code points in what was asked, as the arguments of `replace`. Null if it cannot fit. */
function replacement(edit, asked, { before, selected, after, room = Infinity }) {
  const characters = [...asked.before, ...asked.after];
  const head = characters.slice(0, edit.start).join("");
  const tail = characters.slice(edit.end).join("");
  const back = Math.max(before.length - head.length, 0);
  const forward = Math.max(after.length - tail.length, 0);
  let text = head.slice(before.length) + edit.text + tail.slice(0, Math.max(tail.length - after.length, 0));
  if (!/^\S/.test(after.slice(forward))) text = text.replace(/ $/, "");
  return text.length > room + back + selected.length + forward ? null : { back, forward, text };
}
