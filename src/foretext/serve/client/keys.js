// The bar's settings, which every front end shares, and the keys that pick its slots.
//
//   ghost  whether the first suggestion stands in grey at the cursor, for Tab
//   keys   "chord": MODIFIER and a digit. "digits", "keypad" or "function": a single key for each slot.
//   slots  how many there are, up to 9, or 0 for the front end's own number
//   size   a name in SCALES, by which a front end multiplies the size of its slots
//   speak  whether suggestions are read aloud: the first after a pause, any that is pointed at, and all on MODIFIER+0
//   mend   whether a bar that can offers to mend one of the last few words
//
// The chord works beside the keypad and the function keys. With "digits" it types the digit, and the rest of that
// number needs no modifier.
const SETTINGS = Object.freeze({ ghost: true, keys: "chord", slots: 0, size: "normal", speak: false, mend: true });
const SCALES = Object.freeze({ normal: 1, large: 1.35, huge: 1.8 });
const APPLE = /Mac|iP/.test(navigator.platform); // where Alt types characters
const MODIFIER = APPLE ? "Control" : "Alt";
const IN_A_NUMBER = /\d[.,:/-]?$/;

/** Whether MODIFIER is the only one held, but for Shift. Control and Alt together are AltGr, which types. */
const modified = ({ altKey, ctrlKey, metaKey }) => !metaKey && (APPLE ? ctrlKey && !altKey : altKey && !ctrlKey);

const unmodified = ({ altKey, ctrlKey, metaKey }) => !altKey && !ctrlKey && !metaKey;

/** 229 is the code of a key that an input method has taken. */
const forInputMethod = (event) => event.keyCode === 229;

/** The digit of a chord: MODIFIER, Shift if `shift`, and 1 to 9. Zero for any other key. */
function shortcutDigit(event, shift = false) {
  const [, row, digit] = /^(Digit|Numpad)([1-9])$/.exec(event.code) ?? [];
  const types = row === "Numpad" && /Win/.test(navigator.platform); // there Alt+0233 is "é"
  return digit && modified(event) && event.shiftKey === shift && !types ? Number(digit) : 0;
}

/** The slot, from 1, that a key picks on its own under the setting `keys`. Zero for any other key. */
function singleDigit(event, keys) {
  const [, prefix, digit] = /^(F?)([1-9])$/.exec(event.key) ?? [];
  const fits = {
    digits: !prefix && !event.isComposing, // Shift may be held, as a French keyboard needs it for digits.
    keypad: !prefix && event.code.startsWith("Numpad"),
    function: prefix && !event.shiftKey,
  };
  return digit && unmodified(event) && fits[keys] ? Number(digit) : 0;
}

/** The key of a slot, from 0: a `short` name to print on it, a `full` one for help, and its `aria`-keyshortcuts. */
function slotKey(slot, keys, shift = false) {
  const digit = String(slot + 1);
  if (keys === "function") return { short: `F${digit}`, full: `F${digit}`, aria: `F${digit}` };
  if (keys === "keypad") return { short: digit, full: `Keypad ${digit}`, aria: digit };
  const full = keys === "digits" ? digit : `${MODIFIER}+${shift ? "Shift+" : ""}${digit}`;
  return { short: digit, full, aria: full };
}

/**
 * The keys that mend and keep are those of the next two slots. MODIFIER and a mark do it where digits run out, or where
 * they are pressed alone: a writer who types a 6 must not find a word replaced.
 */
function mendingKeys(slots, keys, shift) {
  const bySlot = slots + 2 <= 9 && keys !== "digits" && keys !== "keypad";
  if (bySlot) return [slots, slots + 1].map((slot) => ({ ...slotKey(slot, keys, shift), slot }));
  return [".", ","].map((mark) => ({ short: mark, full: `${MODIFIER}+${mark}`, aria: `${MODIFIER}+${mark}`, mark }));
}
