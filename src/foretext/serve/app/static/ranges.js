// Parts of a text, as lists of [from, to) ranges that are in order and do not overlap.

/** The ranges after a change to the text. What it inserted is among them if it is `included`. */
export function withChange(ranges, { at, removed, inserted }, included) {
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

/** What is left of one range when others inside it are taken out. */
export function without([start, end], ranges) {
  const starts = [start, ...ranges.map(([, to]) => to)];
  return starts.map((from, index) => [from, ranges[index]?.[0] ?? end]).filter(([from, to]) => from < to);
}
