// The grey text at the cursor. It comes from the writer's profile, so a page must learn nothing from it.
//
// A closed shadow root hides its elements, but not its text: a page could search that with window.find, measure it,
// or see which of its own fonts the letters load. So it is painted on a canvas whose size owes nothing to the words.

const TAG = { lines: 4, width: 480, padding: 6 }; // the most lines; px
const GHOST_SIZES = [11, 64]; // px, the least and the most
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const GENERIC_FAMILY = /(?<=^|, )(system-ui|sans-serif|serif|monospace)(?=,|$)/;
const OUT_OF_SIGHT = "all: initial; position: fixed; top: 0; left: 0; width: 1px; height: 1px; overflow: hidden";

class Ghost {
  /** The first edit of the last answer, as {edit, place, change}, if it had one. */
  offer = null;
  #host = document.createElement("div"); // A custom element could be defined by the page, and so opened.
  #scratch = document.createElement("div");
  #live = document.createElement("div");
  #canvas = document.createElement("canvas");
  #field;
  #pageFonts;

  constructor(field, pageFonts, signal) {
    [this.#field, this.#pageFonts] = [field, pageFonts];
    // Styles are set on each element, since a page's content security policy may forbid a style sheet.
    this.#host.style.cssText = "all: initial !important; display: contents !important";
    this.#scratch.style.cssText = `${OUT_OF_SIGHT}; visibility: hidden`;
    this.#live.style.cssText = `${OUT_OF_SIGHT}; pointer-events: none`;
    this.#live.setAttribute("aria-live", "polite");
    this.#canvas.style.cssText = "all: initial; position: fixed; display: none; pointer-events: none; direction: ltr";
    Object.assign(this.#canvas, { popover: "manual", role: "img" });
    this.#host.attachShadow({ mode: "closed" }).append(this.#scratch, this.#live, this.#canvas);
    signal.addEventListener("abort", () => this.#host.remove());
  }

  get visible() {
    return this.#canvas.getClientRects().length > 0;
  }

  caret() {
    const home = homeFor(this.#field.element);
    if (this.#host.parentNode !== home) home.append(this.#host);
    return this.#field.caret(this.#scratch);
  }

  /** The change that Tab would make at a place. Until the next answer, the offer holds while it is typed out. */
  changeAt(place) {
    const typed = typedBetween(this.offer?.place, place);
    if (typed === null) return null;
    const { back, forward, text } = this.offer.change;
    const old = place.before.slice(place.before.length - back - typed.length) + place.after.slice(0, forward);
    if (old.trim() === text.trim() || (typed && (forward || !text.startsWith(old)))) return null;
    return { back: back + typed.length, forward, text, old };
  }

  /** Show the offer at the cursor's place, or nothing if that is null. */
  follow(place) {
    const change = this.changeAt(place);
    if (change) this.#draw(change.old, change.text, /^.*\S/.test(place.after));
    else this.#hide();
  }

  /**
   * Show that `old` will become `text`. That continues the line where there is room. If words follow (`crowded`) or
   * the line is full, it is a tag beside the line. What cannot be shown whole is not shown.
   */
  #draw(old, text, crowded) {
    const { element } = this.#field;
    const [caret, box] = [this.caret(), element.getBoundingClientRect()];
    const middle = (caret.top + caret.bottom) / 2;
    const across = Math.min(Math.max(caret.left, box.left + 2), box.right - 2);
    const covered = !element.contains(element.getRootNode().elementFromPoint(across, middle));
    if (covered || Math.abs(across - caret.left) > 3) return this.#hide();

    const look = this.#look();
    const [context, ownStyle] = [this.#prepare(look, caret), getComputedStyle(element)];
    const rtl = RIGHT_TO_LEFT.test(text);
    const arrow = rtl ? "←" : "→";
    const adds = text.startsWith(old);
    const shown = text.trimEnd().replaceAll("\n", " ↵ ");
    // A joiner gives an Arabic letter the form that it has inside a word.
    const joiner = rtl && old && /^\S/.test(text.slice(old.length)) ? "\u200d" : "";
    const rest = adds ? joiner + shown.slice(old.length) : ` ${arrow} ${shown.trimStart()}`;
    const inside = insideOf(element);
    const [left, right] = [inside.left, inside.left + inside.width];
    const room = rtl
      ? caret.left - Math.max(left + parseFloat(ownStyle.paddingLeft), 0)
      : Math.min(right - parseFloat(ownStyle.paddingRight), innerWidth) - caret.left;
    context.direction = rtl ? "rtl" : "ltr";
    const inLine = !crowded && rtl === look.rtl && context.measureText(rest).width <= room;
    if (inLine) paintLine(context, rest, caret.left, middle);
    else if (!paintTag(context, adds ? shown.trimStart() : `${old} ${arrow} ${shown}`, caret, look)) return this.#hide();

    this.#canvas.ariaLabel = text.trim();
    this.#canvas.style.display = "block";
    this.#canvas.togglePopover(true); // in the top layer, where no ancestor can clip or fade it
  }

  #hide() {
    if (this.#canvas.style.display === "none") return;
    this.#canvas.style.display = "none";
    this.#canvas.togglePopover(false); // Shown afresh, it is above any dialog that has opened since.
    this.#live.replaceChildren();
  }

  /** Tell a screen reader what Tab will do. A label, unlike text, cannot be found by the page. */
  announce(language) {
    const named = { role: "img", ariaLabel: `${this.#canvas.ariaLabel}, Tab`, lang: language };
    this.#live.replaceChildren(Object.assign(document.createElement("div"), named));
  }

  /** The font of the text at the cursor, and colours that suit it. */
  #look() {
    const { element } = this.#field;
    const holder = element.isContentEditable && getSelection().focusNode?.parentElement;
    const style = getComputedStyle(holder && element.contains(holder) ? holder : element);
    const size = Math.min(Math.max(parseFloat(style.fontSize), GHOST_SIZES[0]), GHOST_SIZES[1]);
    // A page can define a font of any name but a generic one.
    const family = this.#pageFonts ? style.fontFamily : (GENERIC_FAMILY.exec(style.fontFamily)?.[0] ?? "sans-serif");
    const dark = hasLightText(style, this.#scratch);
    const [ink, paper] = matchMedia("(forced-colors: active)").matches
      ? ["GrayText", "Canvas"]
      : dark ? ["#ffffffa8", "#202020"] : ["#00000094", "#ffffff"];
    const font = `${style.fontStyle} ${style.fontWeight} ${size}px ${family}`;
    const spacing = parseFloat(style.letterSpacing) || 0;
    return { font, spacing, ink, paper, line: Math.ceil(1.4 * size), rtl: style.direction === "rtl" };
  }

  /** Clear the canvas and lay it across the cursor's line. Returns its context, in the viewport's coordinates. */
  #prepare({ font, spacing, ink, line }, caret) {
    const reach = TAG.lines * line + TAG.padding;
    const [width, height] = [document.documentElement.clientWidth, Math.ceil(caret.bottom - caret.top) + 2 * reach];
    const top = Math.round((caret.top - reach) * devicePixelRatio) / devicePixelRatio;
    const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    for (const [side, length] of Object.entries(pixels)) if (this.#canvas[side] !== length) this.#canvas[side] = length;
    Object.assign(this.#canvas.style, { left: 0, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    const context = this.#canvas.getContext("2d", { willReadFrequently: true }); // This keeps the job off the GPU.
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, -top * devicePixelRatio);
    context.clearRect(0, top - 1, width + 1, height + 2);
    return Object.assign(context, { font, letterSpacing: `${spacing}px`, fillStyle: ink, strokeStyle: ink });
  }
}

function paintLine(context, text, start, middle) {
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText(text);
  context.fillText(text, start, middle + (ascent - descent) / 2);
}

/** Paint text on a tag above the cursor's line, or else below it. Returns whether it fitted. */
function paintTag(context, text, caret, { ink, paper, line }) {
  const widthOf = (words) => context.measureText(words).width;
  const frame = document.documentElement.clientWidth;
  const most = Math.min(TAG.width, frame - 2) - 2 * TAG.padding;
  const lines = [];
  for (const word of text.trim().split(/ +/)) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`) <= most) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  const [width, height] = [Math.ceil(Math.max(...lines.map(widthOf))) + 2 * TAG.padding, lines.length * line];
  const top = Math.round(caret.top - height - 2 >= 0 ? caret.top - height - 2 : caret.bottom + 1);
  if (lines.length > TAG.lines || width > frame || top + height > innerHeight) return false;
  const left = Math.round(Math.max(Math.min(caret.left - width / 2, frame - width - 1), 0));
  context.beginPath();
  context.roundRect(left + 0.5, top + 0.5, width, height, 4);
  context.fillStyle = paper;
  context.fill();
  context.stroke();
  context.fillStyle = ink;
  const start = context.direction === "rtl" ? left + width - TAG.padding : left + TAG.padding;
  lines.forEach((words, row) => paintLine(context, words, start, top + (row + 0.5) * line));
  return true;
}

/**
 * Whether a page is dark. Its background may be a picture, or an ancestor's, but its text always stands out on that.
 * `scratch` is an element of ours in the page, whose colour is used to convert the style's.
 */
function hasLightText({ color }, scratch) {
  scratch.style.color = `color-mix(in oklab, ${color}, ${color})`;
  return parseFloat(getComputedStyle(scratch).color.slice("oklab(".length)) > 0.65;
}

/** The parent for what floats by an element. Outside a modal all is inert, and a click outside a popover closes it. */
function homeFor(element) {
  for (let node = element; node; node = node.assignedSlot ?? node.parentElement ?? node.getRootNode().host) {
    if (node !== element && node.matches(":modal, :popover-open")) return node;
  }
  return document.documentElement;
}
