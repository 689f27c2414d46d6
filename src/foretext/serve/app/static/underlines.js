// The lines under mistakes. A text box cannot style its text, so an invisible copy lies over it, in which the mistakes
// are underlined. The copy is cut into blocks of whole lines, so that a key lays out only its own block again.

import { byId, element } from "./dom.js";
import { box, editor } from "./editor.js";

const BLOCK = 2000; // units, after which a block ends with its line
const LONG = 20_000; // A longer block is laid out only in a pause, or it would slow each key.
const layer = byId("underlines");
const sheet = layer.firstElementChild;
let blocks = []; // each {from, to, node, drawn}, where `drawn` names the underlines that the node has

function cut(from, end) {
  const made = [];
  do {
    const to = Math.min(editor.text.indexOf("\n", from + BLOCK) + 1 || end, end);
    made.push({ from, to, node: element("div"), drawn: null });
    from = to;
  } while (from < end);
  return made;
}

/** Copy the text afresh, or else drop the copy. */
export function reset(wanted) {
  blocks = wanted ? cut(0, editor.text.length) : [];
  sheet.replaceChildren(...blocks.map(({ node }) => node));
}

/** Cut the blocks that a change has touched anew. `draw` fills them. */
export function follow({ at, removed, inserted }) {
  const shift = inserted.length - removed.length;
  const [first, last] = [at, at + removed.length].map((place) => blocks.findLastIndex(({ from }) => from <= place));
  const made = cut(blocks[first].from, blocks[last].to + shift);
  for (const block of blocks.slice(last + 1)) [block.from, block.to] = [block.from + shift, block.to + shift];
  blocks[first].node.before(...made.map(({ node }) => node));
  for (const { node } of blocks.splice(first, last - first + 1, ...made)) node.remove();
}

/** Underline the mistakes, and give each its `node`. While the writer is `typing`, that may have to wait. */
export function draw(mistakes, typing = false) {
  layer.classList.toggle("waiting", typing && blocks.some(({ from, to, drawn }) => drawn === null && to - from > LONG));
  if (layer.classList.contains("waiting")) return;
  let next = 0;
  for (const block of blocks) {
    const own = [];
    for (; mistakes[next]?.from < block.to; next++) own.push(mistakes[next]);
    const drawn = own.map(({ from, to }) => `${from - block.from}-${to - block.from}`).join();
    if (drawn !== block.drawn) fill(block, own);
    block.drawn = drawn;
    own.forEach((mistake, index) => (mistake.node = block.node.children[index]));
  }
  layer.lang = box.lang;
}

function fill({ from, to, node }, mistakes) {
  const parts = [];
  for (const mistake of mistakes) {
    parts.push(editor.text.slice(from, mistake.from), element("u", {}, editor.text.slice(mistake.from, mistake.to)));
    from = mistake.to;
  }
  node.replaceChildren(...parts, editor.text.slice(from, to));
}

/** Roughly the part of the text that is in view, as [from, to]. */
export function inView() {
  return [box.scrollTop, box.scrollTop + box.clientHeight].map((y) => {
    const { from, to, node } = blocks.findLast((block) => block.node.offsetTop <= y) ?? blocks[0];
    const share = Math.min(Math.max((y - node.offsetTop) / (node.offsetHeight || 1), 0), 1);
    return from + Math.round(share * (to - from));
  });
}

export function align() {
  sheet.style.translate = `0 ${-box.scrollTop}px`;
}

box.addEventListener("scroll", align);
new ResizeObserver(() => {
  if (!box.offsetWidth) return;
  // clientWidth is rounded, and a fraction of a pixel can move a word to the next line.
  const width = box.getBoundingClientRect().width - (box.offsetWidth - box.clientWidth);
  Object.assign(layer.style, { left: `${box.clientLeft}px`, width: `${width}px` });
  align();
}).observe(box);
