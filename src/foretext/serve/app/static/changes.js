// A change is {at, removed, inserted}, in UTF-16 units. Here they are found, and kept for undo.

const BLOCK = 4096; // whole blocks compare far faster than characters

function sharedLength(most, same) {
  let length = 0;
  for (const step of [BLOCK, 64, 1]) while (length + step <= most && same(length, length + step)) length += step;
  return length;
}

/** What turned `old` into `text`. The caret ends a change, which settles where a doubled letter was typed. */
export function difference(old, text, caret) {
  const tail = sharedLength(
    Math.min(old.length, text.length - caret),
    (from, to) => old.slice(old.length - to, old.length - from) === text.slice(text.length - to, text.length - from),
  );
  const shortest = Math.min(old.length, text.length);
  let at = sharedLength(shortest - tail, (from, to) => old.slice(from, to) === text.slice(from, to));
  if (/[\ud800-\udbff]/.test(old.charAt(at - 1))) at -= 1; // never split a surrogate pair
  // A slice would keep the whole of its document alive for as long as it is in the history.
  const copy = (whole) => structuredClone(whole.slice(at, whole.length - tail));
  return { at, removed: copy(old), inserted: copy(text) };
}

/** Browsers fold a picked word into the typing around it. Here each pick, and each typed word, is one step. */
export class History {
  done = [];
  undone = [];

  /** Returns the step that the change is now part of. */
  add(change, kind) {
    this.undone = [];
    const last = this.done.at(-1);
    const joins = last?.kind === kind && change.at + change.removed.length === last.at + last.inserted.length;
    if (joins && kind === "type" && change.at >= last.at && !/\s$/.test(last.inserted)) {
      last.inserted = last.inserted.slice(0, change.at - last.at) + change.inserted;
    } else if (joins && kind === "delete" && !/^\s/.test(last.removed)) {
      Object.assign(last, { at: change.at, removed: change.removed + last.removed });
    } else {
      this.done.push({ ...change, kind });
    }
    return this.done.at(-1);
  }
}
