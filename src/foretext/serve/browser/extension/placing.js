// Where the bar goes: by the cursor, and over as little of the page as it can.
"use strict";

const GAP = 6; // px between the bar and the line, or the edge of the frame
const PROBE_EVERY = 20; // px, which is less than the width of a button
// What it costs to cover something. A button is worst, since a click that was meant for it would pick a word.
const COST = { button: 10_000, control: 100, content: 1 };
const BUTTONS = "button, summary, [role=button], input:is([type=submit], [type=button], [type=image])";
const CONTROLS = "a[href], input, select, textarea, [contenteditable], [role=option]";
const PICTURES = "img, svg, canvas, video, iframe";

/**
 * The {left, top, cost} for a bar of some `size` by the caret of `field`, an element. `host` is the bar's own element,
 * `lastLeft` is where it has been, and `headroom` is to stay free above the caret.
 */
function placeBar({ width, height }, caret, field, { host, lastLeft, headroom }) {
  const box = field.getBoundingClientRect();
  const fitting = (left) => Math.max(Math.min(left, innerWidth - width - GAP), 0);
  // A target that moves at every key is hard to hit, so the bar stays until the cursor leaves its span.
  const near = caret.left < lastLeft || caret.left > lastLeft + width ? caret.left - 2 * GAP : lastLeft;
  const lefts = [Math.min(near, Math.max(box.right - width, box.left)), caret.left - width, caret.left].map(fitting);

  // Under a field of one line there is often a list of completions, or the button that sends it.
  const [above, below] = [caret.top - headroom - GAP - height, caret.bottom + GAP];
  const oneLine = field !== document.body && box.height < 3 * (caret.bottom - caret.top);
  const tops = (oneLine ? [above, below] : [below, above]).filter((top) => top >= 0 && top + height <= innerHeight);

  let best = { left: lefts[0], top: below, cost: Infinity };
  for (const left of new Set(lefts)) {
    for (const top of tops.length ? tops : [below]) {
      const cost = costOfCovering(new DOMRect(left, top, width, height), field, host);
      if (cost < best.cost) best = { left, top, cost };
      if (!cost) return best;
    }
    if (best.cost < COST.button) break; // Only a button is worth a move sideways.
  }
  return best;
}

/** The cost of the worst thing under `area`. A field's own text is free. */
function costOfCovering(area, field, host) {
  const covered = new Set();
  const steps = (from, to) => {
    const count = Math.ceil((to - from) / PROBE_EVERY);
    return Array.from({ length: count + 1 }, (_, step) => from + (step * (to - from - 1)) / count);
  };
  for (const y of steps(area.top, area.bottom)) {
    for (const x of steps(area.left, area.right)) covered.add(elementAt(document, x, y, host));
  }
  return Math.max(...[...covered].map((element) => (element ? costOf(element, area, field) : 0)));
}

function elementAt(root, x, y, host) {
  const element = root.elementsFromPoint(x, y).find((each) => each !== host && each.getRootNode() === root);
  const inner = element && !element.matches(`${CONTROLS}, ${PICTURES}`) && shadowOf(element);
  return (inner && elementAt(inner, x, y, host)) || element;
}

function costOf(element, area, field) {
  if (field.contains(element)) return 0;
  const within = (selector) => element.closest(selector)?.contains(field) === false;
  if (within(BUTTONS)) return COST.button;
  if (within(CONTROLS)) return COST.control;
  // Pages make buttons of any element, and then only the pointer's shape tells.
  if (!element.contains(field) && getComputedStyle(element).cursor === "pointer") return COST.button;
  const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const lines = texts.flatMap((node) => [...rangeOver(node, 0, node.length).getClientRects()]);
  const meets = ({ left, right, top, bottom }) =>
    left < area.right && area.left < right && top < area.bottom && area.top < bottom;
  return within(PICTURES) || lines.some(meets) ? COST.content : 0;
}
