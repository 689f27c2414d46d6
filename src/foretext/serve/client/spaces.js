// The spaces around a pick, and the edits that depend on them.

const CLOSING = /^[\p{Terminal_Punctuation}\p{Pe}…%”»›]/u;
const JOINING = /^[\p{Pd}'’/]/u;
const ENDS_A_WORD = /[\p{L}\p{M}\p{N}\p{Terminal_Punctuation}\p{Pe}]$/u;
// "3.5", "e.g" and "U.S"
const ONE_TOKEN = /\p{N}[.,:]\p{N}$|(^|[^\p{L}'’])(\p{Ll}\.\p{Ll}|(?!I)\p{Lu}\.\p{Lu})$/u;
const KEY_LENGTH = 32;
const MOST_SPACES = 200;

/** Whether a character ends what is before it, and so takes no space there. */
function closes(character, before) {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  if (character === '"') return line.split('"').length % 2 === 0;
  if (character === "“") return line.lastIndexOf("„") > line.lastIndexOf("“");
  if (character === "'" || character === "’") return /\p{Terminal_Punctuation}$/u.test(line);
  return CLOSING.test(character);
}

/**
 * The spaces that picks brought. One is "supplied" if it is in the text, where a mark typed next removes it. One is
 * "owed" if it is not there yet, as after that mark, and the next word gets it.
 * Each is known by the text before it, not by its position, so it holds across any editor's undo and redo.
 */
class Spaces {
  /** The marks that the language sets off with a space, as French does "?". */
  spacedMarks = "";
  #kinds = new Map();

  at(before) {
    return this.#kinds.get(before.slice(-KEY_LENGTH));
  }

  /** With no kind, the place is forgotten. */
  note(before, kind) {
    this.#kinds.delete(before.slice(-KEY_LENGTH));
    if (kind) this.#kinds.set(before.slice(-KEY_LENGTH), kind);
    if (this.#kinds.size > MOST_SPACES) this.#kinds.delete(this.#kinds.keys().next().value);
  }

  forgetOwed() {
    for (const [key, kind] of this.#kinds) if (kind === "owed") this.#kinds.delete(key);
  }

  /** [before, kind] pairs, which `note` takes again. */
  list() {
    return [...this.#kinds];
  }

  /** What typing after `before` should do: remove `back` units, and insert `text`. */
  type(before, typed) {
    const kind = this.at(before);
    const [first] = typed;
    const closing = closes(first, before);
    const attaches = (closing || JOINING.test(first)) && !this.spacedMarks.includes(first);
    let [back, text] = [0, typed];
    if (kind === "supplied" && first === " ") {
      this.note(before); // typed from habit or on purpose: either way it is now the writer's own
      text = typed.slice(1);
    } else if (kind === "supplied" && (attaches || first === "\n")) {
      back = 1;
    } else if (kind === "owed" && !attaches && /\S/.test(first) && !ONE_TOKEN.test(before.slice(-4) + first)) {
      this.note(`${before} `, "supplied");
      text = ` ${typed}`;
    }
    this.note(before.slice(0, before.length - back) + text, kind && closing && typed === first && "owed");
    return { back, text };
  }
}

/** What to ask about a place: a selected word as if it had just been typed, and an owed space as if it were there. */
function question({ before, selected, after }, spaces) {
  const [, word = "", rest = ""] = /^([\p{L}\p{M}'’]{1,48})( ?)$/u.exec(selected) ?? [];
  const owed = !selected && spaces.at(before) === "owed" ? " " : "";
  return { before: before + word + owed, after: rest + after };
}

/** An edit, which counts code points in what was asked, as the arguments of `replace`. Null if it cannot fit. */
function replacement(edit, asked, { before, selected, after, room = Infinity }, spaces) {
  const characters = [...asked.before, ...asked.after];
  const head = characters.slice(0, edit.start).join("");
  const tail = characters.slice(edit.end).join("");
  const back = Math.max(before.length - head.length, 0);
  const forward = Math.max(after.length - tail.length, 0);
  let text = head.slice(before.length) + edit.text + tail.slice(0, Math.max(tail.length - after.length, 0));
  // A word that is still being composed has not yet been given the space that it is owed.
  if (back && /^\p{L}/u.test(text) && spaces.at(head) === "owed") text = ` ${text}`;
  const most = room + back + selected.length + forward;
  if (text.length > most) text = text.trimEnd();
  return text.length > most ? null : { back, forward, text };
}
