// The bar by the cursor. Its words come from the writer's profile, so the page must learn nothing from it.
//
// A closed shadow root hides its elements, but not its text: a page could search that with window.find, measure it,
// or see which of its own fonts the letters load. So the words are painted on canvases, in slots of a fixed size.
// The offer to mend has its room even when there is none, or the bar's size would tell which words the profile trusts.
"use strict";

const SLOT = { width: 112, height: 40 }; // px, at the normal size
const KEEP_WIDTH = 44; // px, at the normal size
const SLOTS = { few: 3, usual: 5, most: 9 };
const STYLE = `
  :host { all: initial !important; display: contents !important; }
  :host::before, :host::after { content: none !important; }
  [popover] {
    inset: auto; margin: 0; padding: 0; overflow: hidden; direction: ltr; user-select: none; line-height: 0;
    background: light-dark(#ffffff, #1c2221);
    border: 1px solid light-dark(#868f8c, #6b7875); border-radius: 8px; box-shadow: 0 2px 10px #0003;
  }
  :popover-open { display: grid; }
  button { margin: 0; padding: 0; border: 0; background: none; color: light-dark(#1b2220, #e9eeec); cursor: pointer; }
  [popover] > button:first-child:enabled, button:enabled:hover { background: light-dark(#e0efeb, #1d3833); }
  button { --line: light-dark(#dddcd5, #323b39); box-shadow: -1px 0 var(--line), 0 -1px var(--line); }
  button:disabled { cursor: default; }
  .mend:not([hidden]) { display: flex; }
  .mend { background: light-dark(#f6f5f0, #171c1b); box-shadow: 0 -1px light-dark(#dddcd5, #323b39); }
  .mend button:first-child:enabled:not(:hover) { background: light-dark(#fbefd3, #3b3116); }
  canvas { display: block; pointer-events: none; }
`;

/** A slot's size in whole px, and how many such fit `across` the frame, or `beside` the offer to mend. */
function slotSize({ size }) {
  const scale = foretextClient.SCALES[size];
  const [width, height] = [Math.round(SLOT.width * scale), Math.round(SLOT.height * scale)];
  const [room, keep] = [innerWidth - 2 * GAP, Math.round(KEEP_WIDTH * scale)];
  const [across, beside] = [Math.max(Math.floor(room / width), 1), Math.floor((room - keep) / width) - 1];
  return { width, height, scale, keep, across, beside };
}

/** As many as the writer has chosen, in several rows if need be, or else at most one row. */
function slotCount(settings, mends) {
  const { across, beside } = slotSize(settings);
  return settings.slots || Math.min(mends && settings.mend && beside >= SLOTS.few ? beside : across, SLOTS.usual);
}

function makeButton() {
  const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, disabled: true });
  button.append(document.createElement("canvas"));
  return button;
}

class Bar {
  host = document.createElement("div"); // A custom element could be defined by the page, and so opened.
  buttons = Array.from({ length: SLOTS.most }, makeButton);
  mendButtons = [makeButton(), makeButton()];
  #mend = Object.assign(document.createElement("div"), { className: "mend", ariaLive: "polite" });
  #mendWidth = 0; // px
  #offer = null;
  #panel = Object.assign(document.createElement("div"), { popover: "manual", role: "group", lang: "en" });
  #field;
  #placer;
  #inTheWay = false;

  /** `mends` is whether the page allows the offer to mend. */
  constructor(field, mends, signal) {
    this.#field = field;
    this.#placer = new Placer(field.element, this.host);
    this.#panel.ariaLabel = "Word suggestions";
    this.#panel.append(...this.buttons);
    this.#mend.append(...this.mendButtons);
    if (mends) this.#panel.append(this.#mend);
    const style = Object.assign(document.createElement("style"), { textContent: STYLE });
    this.host.attachShadow({ mode: "closed" }).append(style, this.#panel);
    // To the page, a press here would be one outside its editor, which often closes that.
    for (const name of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "touchstart", "touchend"]) {
      this.#panel.addEventListener(name, (event) => event.stopPropagation());
    }
    this.#panel.addEventListener("mousedown", (event) => event.preventDefault());
    signal.addEventListener("abort", () => this.host.remove());
  }

  get visible() {
    return this.#panel.matches(":popover-open");
  }

  /** Until they have begun, the writer is reading, and in a chat the newest message is just above the field. */
  get withheld() {
    const place = this.#inTheWay && this.#field.read();
    return Boolean(place) && !(place.before + place.selected + place.after).trim();
  }

  /** Show the labels that the client has given the buttons. */
  draw(state, client) {
    this.#panel.dataset.state = state;
    if (state === "waiting") return;
    const size = slotSize(client.settings);
    const rows = Math.ceil(client.slots / size.across);
    const columns = Math.ceil(client.slots / rows);
    this.#mend.hidden = !client.settings.mend;
    const beside = this.#mend.parentNode && client.settings.mend && rows === 1 && columns <= size.beside;
    const last = beside ? `${size.width + size.keep}px` : "";
    this.#panel.style.gridTemplateColumns = `repeat(${columns}, ${size.width}px) ${last}`;
    this.#mend.style.gridColumn = beside ? "" : "1 / -1";
    this.#mendWidth = beside ? size.width : columns * size.width - size.keep;
    this.#panel.style.gridAutoRows = `${size.height}px`;
    this.follow(client);
    if (!this.host.isConnected) return;
    const { element } = this.#field;
    const styles = [element, element.parentElement].filter(Boolean).map((each) => getComputedStyle(each));
    const dark = styles.some((style) => foretextClient.hasLightText(style, this.#panel));
    this.#panel.style.colorScheme = dark ? "dark" : "light";
    const { color } = getComputedStyle(this.buttons[0]);
    this.buttons.forEach((button, slot) => {
      button.ariaLabel = button.value;
      if (!button.hidden) paint(button.firstChild, size, button.value, client.key(slot).short, color);
    });
    this.drawOffer(this.#offer, client);
  }

  drawOffer(offer, client) {
    this.#offer = offer;
    if (!this.host.isConnected) return;
    const size = slotSize(client.settings);
    const { color } = getComputedStyle(this.buttons[0]);
    const [mend, keep] = this.mendButtons.map((button) => button.firstChild);
    const [mendKey, keepKey] = client.mendingKeys.map((key) => key.short);
    paint(mend, { ...size, width: this.#mendWidth }, offer?.label, mendKey, color);
    paint(keep, { ...size, width: size.keep }, offer && "Keep", keepKey, color, 4);
  }

  /** Stay by the cursor, or hide if that is out of view or there is nothing to offer. */
  follow(client) {
    if (this.buttons.every((button) => button.disabled)) return this.hide();
    const { element } = this.#field;
    const home = foretextClient.homeFor(element);
    if (this.host.parentNode !== home) home.append(this.host);
    const [caret, box] = [client.caret(), element.getBoundingClientRect()];
    const middle = (caret.top + caret.bottom) / 2;
    const fillsFrame = element === document.body; // whose box may be shorter than its text
    if (middle < 0 || middle > innerHeight || (!fillsFrame && (middle < box.top || middle > box.bottom))) {
      return this.hide();
    }
    if (!this.visible) this.#panel.showPopover(); // in the top layer, where no ancestor can clip or fade it
    const size = { width: this.#panel.offsetWidth, height: this.#panel.offsetHeight };
    const { left, top, cost } = this.#placer.place(size, caret, this.#roomForTag(client, caret, box));
    this.#inTheWay = cost > 0;
    if (this.withheld) return this.hide();
    const sharp = (length) => `${Math.round(length * devicePixelRatio) / devicePixelRatio}px`;
    Object.assign(this.#panel.style, { left: sharp(left), top: sharp(top) });
  }

  hide() {
    if (this.visible) this.#panel.hidePopover();
  }

  /**
   * Grey text that has no room in its line stands on a tag above it. This goes by the text and not by whether there is
   * a tag, as the bar's place would then tell the page how long the suggestion is.
   */
  #roomForTag(client, caret, box) {
    const em = parseFloat(getComputedStyle(this.#field.element).fontSize);
    const crowded = /^.*\S/.test(this.#field.read()?.after ?? "") || box.right - caret.left < 10 * em;
    return client.settings.ghost && crowded ? Math.ceil(1.4 * em) : 0;
  }
}

/** `margin` is the room on the left for the key's name. */
function paint(canvas, size, label, key, color, margin = 14) {
  const [width, height] = [size.width / size.scale, SLOT.height];
  const context = canvas.getContext("2d", { willReadFrequently: true }); // This keeps so small a job off the GPU.
  const [across, down] = [size.width, size.height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
  context.reset();
  if (!label) return;
  context.scale(size.scale * devicePixelRatio, size.scale * devicePixelRatio);
  Object.assign(context, { fillStyle: color, textAlign: "center", textBaseline: "middle" });
  const room = width - margin - 4;
  context.font = "16px system-ui";
  if (context.measureText(label).width > room) context.font = "13px system-ui";
  const lines = context.measureText(label).width > room ? inTwoLines(label) : [label];
  lines.forEach((text, row) => {
    context.fillText(text, margin + room / 2, height / 2 + 1 + 15 * (row - (lines.length - 1) / 2), room);
  });
  Object.assign(context, { font: "10px system-ui", globalAlpha: 0.7, textAlign: "left" });
  context.fillText(key, 4, 8);
}

/** Broken at the space nearest its middle. A word alone is left whole, and is painted narrower. */
function inTwoLines(label) {
  const distance = ({ index }) => Math.abs(index - label.length / 2);
  const [space] = [...label.matchAll(/ /g)].sort((one, other) => distance(one) - distance(other));
  return space ? [label.slice(0, space.index), label.slice(space.index + 1)] : [label];
}
