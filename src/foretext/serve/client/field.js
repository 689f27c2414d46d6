// A field adapts a text box or an editor. Its lengths are in UTF-16 units.
//
//   element                       gets the focus and the input events
//   multiline                     whether "\n" in a replacement is what Enter would type
//   read(reach = AFTER)           {before, selected, after, room}, or null for no suggestions. `before` and `after`
//                                 may stop at BEFORE and `reach` units. `room`, if given, is how many more units fit.
//   replace(back, forward, text)  puts text in place of the selection, `back` units before it and `forward` units
//                                 after it, as one step of undo, with the cursor after it. A fourth argument says
//                                 whether this is a "pick" or the writer's own typing, "type".
//   replaceBehind(back, length, text)
//                                 puts text in place of `length` units that start `back` units before the cursor, as
//                                 one step of undo, and keeps the cursor by the same letters. Only `mending` needs it.
//   stepBack()                    moves the cursor one character back
//   caret(scratch)                the cursor's {left, top, bottom} in the viewport. `scratch` is an element to measure
//                                 text in. `boxCaret` makes this for a text box. Without it there is no grey text.

const BEFORE = 4500; // a predictor reads about 2,000 code points back
const AFTER = 200; // enough to know a place by, which is read a dozen times for each key
const FAR_AFTER = 2500; // read once for each question, as a predictor reads 2,000 code points on
const CONTEXT = 4500; // and 4,000 from the end of the message being answered
const MOST_OVERTAKEN = 100; // units that may be typed while a pick waits

/** The field of a <textarea> or an <input>, with the browser's own undo. `signal` removes its listener. */
function textField(element, signal) {
  const cursors = new Map(); // "start end" of each range that was replaced -> where the cursor was
  const range = () => `${element.selectionStart} ${element.selectionEnd}`;
  // A browser folds an insertion into the typing around it, unless the selection has changed in between.
  const selectAfresh = (start, end) => {
    element.setSelectionRange(Math.max(start - 1, 0), end + 1);
    element.setSelectionRange(start, end);
  };
  const restoreCursor = ({ inputType }) => {
    const cursor = inputType === "historyUndo" ? cursors.get(range()) : undefined;
    if (cursor !== undefined) element.setSelectionRange(cursor, cursor); // or the next key deletes the letters
  };
  element.addEventListener("input", restoreCursor, { signal });
  const put = (start, end, text) => {
    const cursor = element.selectionEnd;
    selectAfresh(start, end);
    cursors.set(range(), cursor);
    // This is the only edit that the browser's undo knows of. It also fires the page's input listeners.
    element.ownerDocument.execCommand("insertText", false, text);
  };
  return {
    element,
    multiline: element.localName === "textarea",
    read(reach) {
      const { value, selectionStart: start, selectionEnd: end, maxLength } = element;
      if (element.readOnly || element.disabled || start === null) return null;
      return { ...around(value, start, end, reach), room: maxLength < 0 ? Infinity : maxLength - value.length };
    },
    replace(back, forward, text) {
      put(element.selectionStart - back, element.selectionEnd + forward, text);
      selectAfresh(element.selectionEnd, element.selectionEnd);
    },
    replaceBehind(back, length, text) {
      put(element.selectionEnd - back, element.selectionEnd - back + length, text);
      const cursor = element.selectionEnd + back - length;
      selectAfresh(cursor, cursor);
    },
    stepBack: () => element.setSelectionRange(element.selectionEnd - 1, element.selectionEnd - 1),
    caret: boxCaret(element),
  };
}

/** What `read` gives, for a selection in a whole text. */
function around(text, start, end, reach = AFTER) {
  const before = text.slice(Math.max(start - BEFORE, 0), start);
  return { before, selected: text.slice(start, end), after: text.slice(end, end + reach) };
}

/** The part of the message being answered that is worth sending. */
const asContext = (message) => message.slice(-CONTEXT);

const samePlace = (one, other) => ["before", "selected", "after"].every((part) => one?.[part] === other?.[part]);

/** What was typed at the cursor to get from one place to a later one, or null if anything else was done. */
function typedBetween(earlier, later) {
  if (!earlier || !later) return null;
  if (samePlace(earlier, later)) return "";
  if (earlier.selected || later.selected || earlier.after !== later.after) return null;
  for (let length = 1; length <= Math.min(MOST_OVERTAKEN, later.before.length); length++) {
    const typed = later.before.slice(-length);
    if ((earlier.before + typed).slice(-BEFORE) === later.before) return typed;
  }
  return null;
}
