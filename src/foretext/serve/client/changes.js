// Changes to a text, each {at, removed, inserted}.

const BLOCK = 4096; // whole blocks compare far faster than characters

function sharedLength(most, same) {
  let length = 0;
  for (const step of [BLOCK, 64, 1]) while (length + step <= most && same(length, length + step)) length += step;
  return length;
}

/** What turned `old` into `text`. The caret ends a change, which settles where a doubled letter was typed. */
function difference(old, text, caret) {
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
