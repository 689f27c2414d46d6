// Where the cursor of a <textarea> or an <input> is on the screen. No call tells, so its text is laid out in a copy.

// What decides where a text box's lines break
const BOX_LAYOUT = `direction font-family font-feature-settings font-kerning font-size font-stretch font-style
  font-variant font-weight letter-spacing line-height overflow-wrap padding-left padding-right padding-top tab-size
  text-align text-indent text-transform unicode-bidi white-space word-break word-spacing`.split(/\s+/);

/** Firefox counts an <input>'s padding in its `clientLeft`, and not in its `clientWidth`. This is the padding's box. */
function insideOf(element) {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  if (element.localName !== "input") return { left: box.left + element.clientLeft, width: element.clientWidth };
  const [left, right] = [style.borderLeftWidth, style.borderRightWidth].map(parseFloat);
  return { left: box.left + left, width: box.width - left - right };
}

/** A field's `caret` method, for a text box. */
function boxCaret(element) {
  const [mirror, earlier, current, marker] = ["div", "div", "div", "span"].map((tag) => document.createElement(tag));
  const line = document.createTextNode("");
  current.append(line, marker);
  mirror.append(earlier, current);
  current.style.unicodeBidi = "inherit";
  const fill = (node, text) => node.textContent === text || (node.textContent = text);

  return (scratch) => {
    const style = getComputedStyle(element);
    const { value, selectionEnd: end } = element;
    const inside = insideOf(element);
    const single = element.localName === "input";
    for (const name of BOX_LAYOUT) mirror.style.setProperty(name, style.getPropertyValue(name));
    Object.assign(mirror.style, { boxSizing: "border-box", width: `${inside.width}px` });
    if (single) mirror.style.whiteSpace = "pre";
    // The lines above are a block of their own, which need not be laid out again at each key.
    const start = end && value.lastIndexOf("\n", end - 1) + 1;
    fill(earlier, value.slice(0, start));
    fill(line, value.slice(start, end));
    fill(marker, value.slice(end, end + AFTER) + "\u200b");
    if (mirror.parentNode !== scratch) scratch.replaceChildren(mirror);

    const [box, origin, mark] = [element, mirror, marker].map((each) => each.getClientRects()[0] ?? new DOMRect());
    const across = (style.direction === "rtl" ? mark.right : mark.left) - origin.left;
    const left = inside.left + across - element.scrollLeft;
    const top = box.top + element.clientTop + mark.top - origin.top - element.scrollTop;
    return single ? { left, top: box.top, bottom: box.bottom } : { left, top, bottom: top + mark.height };
  };
}

/** Scroll a text box to its cursor, which a browser does after a key but not after a script's edit. */
function revealCaret(element, { left, top, bottom }) {
  const [box, inside] = [element.getBoundingClientRect(), insideOf(element)];
  const style = getComputedStyle(element);
  const padding = (side) => parseFloat(style[`padding${side}`]);
  const beyond = (from, to, least, most) => Math.max(to - most, 0) + Math.min(from - least, 0);
  const [x, y] = [left - inside.left, top - box.top - element.clientTop];
  element.scrollLeft += beyond(x, x, padding("Left"), inside.width - padding("Right"));
  element.scrollTop += beyond(y, y + bottom - top, padding("Top"), element.clientHeight - padding("Bottom"));
}
