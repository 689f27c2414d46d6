// A change is {at, removed, inserted}, in UTF-16 units. Here they are kept for undo.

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
