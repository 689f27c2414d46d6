// Where the bar goes: by the cursor, and over as little of the page as it can.
"use strict";

const GAP = 6; // px between the bar and the line, or the edge of the frame
const PROBE_EVERY = 20; // px, which is less than the width of a button
const BUTTON_ROW = 50; // px that a row of buttons usually takes
const SURVEY_LASTS = 400; // ms for which the page under the bar is taken to stay as it is
// What it costs to cover something. A button is worst, since a click that was meant for it would pick a word.
const COST = { content: 1, control: 2, button: 3 };
const BUTTONS = "button, summary, [role=button], input:is([type=submit], [type=button], [type=image])";
const CONTROLS = "a[href], input, select, textarea, [contenteditable], [role=option]";
const PICTURES = "img, svg, canvas, video, iframe";

class Placer {
  #field;
  #host;
  #left = -Infinity;
  #costs = new Map(); // Each takes a hundred hit tests, which is too many for every key.
  #surveyed = 0;

  /** `field` is the element that is written in, and `host` is the bar's own. */
  constructor(field, host) {
    [this.#field, this.#host] = [field, host];
  }

  /** The {left, top, cost} for a bar of some size. `headroom` is to stay free above the caret. */
  place({ width, height }, caret, headroom) {
    const now = performance.now();
    if (now - this.#surveyed > SURVEY_LASTS) [this.#costs, this.#surveyed] = [new Map(), now];
    const box = this.#field.getBoundingClientRect();
    // A target that moves at every key is hard to hit, so the bar stays until the cursor leaves its span.
    const near = caret.left < this.#left || caret.left > this.#left + width ? caret.left - 2 * GAP : this.#left;
    const lefts = [Math.min(near, Math.max(box.right - width, box.left)), 0, innerWidth];
    const [usual, ...aside] = lefts.map((left) => Math.max(Math.min(left, innerWidth - width - GAP), 0));

    // Under a field of one line there is often a list of completions, or the button that sends it.
    const [above, below] = [caret.top - headroom - GAP - height, caret.bottom + GAP];
    const oneLine = this.#field !== document.body && box.height < 3 * (caret.bottom - caret.top);
    const sides = oneLine ? [above, below] : [below, above];
    const further = [above - BUTTON_ROW, below + BUTTON_ROW, below + 2 * BUTTON_ROW];

    // Only a button is worth a move sideways, or away from the line.
    let best = { left: usual, top: below, cost: Infinity };
    for (const [left, tops] of [[usual, sides], ...aside.map((left) => [left, sides]), [usual, further]]) {
      for (const top of tops.filter((top) => top >= 0 && top + height <= innerHeight)) {
        const cost = best.cost && this.#cost(new DOMRect(left, top, width, height));
        if (cost < best.cost) best = { left, top, cost };
      }
      if (best.cost < COST.button) break;
    }
    this.#left = best.left;
    return best;
  }

  #cost(area) {
    const key = [area.x, area.y, area.width, area.height].join();
    if (!this.#costs.has(key)) this.#costs.set(key, costOfCovering(area, this.#field, this.#host));
    return this.#costs.get(key);
  }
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
