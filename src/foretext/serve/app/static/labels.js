// Suggestions as they are shown. A word is hard to recognise across two lines, so a long one shrinks to fit.
// The style sheet divides the room by the word's width. Both are known here without laying the page out at each key.

import { setText } from "./dom.js";

const MEASURED_AT = 100; // px
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = `600 ${MEASURED_AT}px ${getComputedStyle(document.documentElement).fontFamily}`;

export function setLabel(node, label, language = "") {
  setText(node, label);
  node.lang = language;
  const widest = Math.max(...label.split(/\s/).map((word) => ruler.measureText(word).width), 1);
  node.style.setProperty("--ems", widest / MEASURED_AT);
}

/** Each label in `area` has as much room as there is inside `sample`. */
export function fitWithin(area, sample) {
  const note = ([{ contentRect }]) => contentRect.width && area.style.setProperty("--room", `${contentRect.width}px`);
  new ResizeObserver(note).observe(sample);
}
