// Which element has the focus, whether it may be read, and the field of a <textarea> or an <input>.
//
// A field is what the shared client's field.js describes, with one more method:
//
//   whole()  {text, caret}, or null if the text is longer than LONGEST_DRAFT
"use strict";

const LONGEST_DRAFT = 100_000; // UTF-16 units
const NARROWEST = 24; // px. Terminals and code editors take their keys through a text box that nobody sees.
const LONGEST_CODE = 8; // A field that takes no more than this is for a code, or for one digit of it.
const NOT_PROSE = /password|one-time-code|webauthn|\bcc-|transaction-|username|\bemail|\btel\b|\burl\b/i;
const NOT_WORDS = /^(numeric|decimal|tel|email|url)$/;
// Many pages mark a secret only by its name or label. These cover the included languages.
const SECRET_NAMES = [
  "pass ?(word|code|phrase|wort)|passwd|kennwort|contraseña|mot de passe",
  "\\b(pass|pwd?|pin|tan|[th]?otp|2 ?fa|mfa|cv[vc]|csc|ccv|cc ?(num\\w*|no|name|exp\\w*)|iban|bic|ssn|secret)\\b",
  "one ?time|(verif\\w*|security|auth\\w*|confirmation|sms|access|backup|recovery|login|digit|sort) ?code",
  "(recovery|seed) ?phrase|(api|private) ?key|(account|routing) ?(number|no\\b)",
  "(credit|debit) ?card|card ?(num|no\\b|holder|code|verif|exp)|name on (the )?card|\\bexpir(y|ation)",
  "kreditkarte|karten(nummer|inhaber|prüf)|kontonummer|(sicherheits|bestätigungs|einmal)code",
  "tarjeta|código de (seguridad|verificación)|carte bancaire|de (la )?carte|cryptogramme|code de (sécurité|vérif)",
];
const SECRET_NAME = new RegExp(SECRET_NAMES.join("|"), "i");
// A field is for recipients if one of its names has a word of the first kind, and none but these two kinds.
const RECIPIENTS = /^(to|b?cc|cc[io]|recipients?|empfänger|(blind)?kopie|destinat(aire|ario)s?)$/;
const FILLER = /^(add|address(es)?|adresse|box|compose|e|email|field|input|mail)$/;
const TO = /^(an|para|à)$/; // These count only alone, unlike in "Compose an email".
const NAMING = ["name", "placeholder", "title", "aria-label", "aria-placeholder"];

const passwords = new WeakSet(); // a password stays one when the page's "show" button makes its field a text box
const typeChanges = new MutationObserver(notePasswords);

function notePasswords(changes) {
  for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === "password") passwords.add(target);
}

function watchForPasswords(root) {
  typeChanges.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** An extension may look into closed shadow roots, by another call in each browser. */
function shadowOf(element) {
  if (!(element instanceof HTMLElement)) return null;
  return chrome.dom?.openOrClosedShadowRoot(element) ?? element.openOrClosedShadowRoot ?? null;
}

function focusedElement() {
  let element = document.activeElement;
  while (shadowOf(element)?.activeElement && !isTextBox(element)) element = shadowOf(element).activeElement;
  return element;
}

const isTextBox = (element) => ["textarea", "input"].includes(element.localName);
const showsDots = (style) => /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"));

function mayBeSecret(element) {
  notePasswords(typeChanges.takeRecords());
  if (passwords.has(element) || NOT_PROSE.test(element.getAttribute("autocomplete"))) return true;
  if (NOT_WORDS.test(element.inputMode) || (element.maxLength > 0 && element.maxLength <= LONGEST_CODE)) return true;
  if (showsDots(getComputedStyle(element))) return true;
  return SECRET_NAME.test(namesOf(element).join(" "));
}

/** What a page calls a field, each name as words in lower case. */
function namesOf(element) {
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const labels = [...(element.labels ?? []), ...ids.map((id) => element.getRootNode().getElementById(id))];
  // A label may hold the field, whose own text says nothing of what it is for.
  const labelText = (label) => [...(label?.childNodes ?? [])].filter((node) => !node.contains(element));
  const id = isTextBox(element) ? element.id : ""; // an editor's is often a few random letters
  const texts = labels.flatMap(labelText).map((node) => node.textContent);
  return [id, ...NAMING.map((name) => element.getAttribute(name)), ...texts].filter(Boolean).map(inWords);
}

function inWords(name) {
  return name.replace(/(\p{Ll})(\p{Lu}|\d)/gu, "$1 $2").replace(/[^\p{L}\p{N}]+/gu, " ").trim().toLowerCase();
}

/** Whether a field takes addresses, or a choice from the page's own list, which the bar would cover. */
function takesNames(element) {
  const single = element.localName === "input";
  const lists = element.matches("[list], [role=combobox], [aria-autocomplete=list], [aria-autocomplete=both]");
  if (single && lists && !element.closest("[type=search], search, [role=search]")) return true;
  const names = namesOf(element);
  const neighbour = element.previousElementSibling; // Many pages write "To" beside the field, with no label.
  if (single && neighbour?.childElementCount === 0) names.push(inWords(neighbour.textContent));
  const addresses = (word) => RECIPIENTS.test(word) || (single && /^e?mail$/.test(word));
  return names.some((name) => {
    const words = name.split(" ");
    return TO.test(name) || (words.some(addresses) && words.every((word) => addresses(word) || FILLER.test(word)));
  });
}

/** The app marks its field, and the textarea script puts its bar straight after the field or its label. */
function hasBar(element) {
  const next = (element.closest("label") ?? element).nextElementSibling;
  return element.hasAttribute("data-foretext-bar") || Boolean(next?.matches(".foretext[role=group]"));
}

/** Whether an element is one that people write prose in. This is asked again before every read. */
function isForProse(element) {
  if (!element?.isConnected) return false;
  const editable = isTextBox(element) ? /^(textarea|text|search)$/.test(element.type) : element.isContentEditable;
  if (!editable || hasBar(element) || mayBeSecret(element) || takesNames(element)) return false;
  return element.checkVisibility({ checkOpacity: true }) && element.getBoundingClientRect().width >= NARROWEST;
}

/** Whether the page's own list of completions, as of names after "@", has a choice that its keys will take. */
const pageIsOffering = (element) => Boolean(element.getAttribute("aria-activedescendant"));

function boxField(element, signal) {
  return {
    ...foretextClient.textField(element, signal),
    whole: () => (element.textLength > LONGEST_DRAFT ? null : { text: element.value, caret: element.selectionEnd }),
  };
}
