// Small helpers for the page. Text only ever enters it as text.

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

let fading;

/** Show a short message. One that is `lasting` stays until the next, or until it is dismissed. */
export function notify(message, lasting = false) {
  clearTimeout(fading);
  byId("notice").textContent = message;
  if (!lasting) fading = setTimeout(() => (byId("notice").textContent = ""), 4000);
}
