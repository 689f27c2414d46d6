"""Whether picks damage real text: a typist replays it through the shared client in Chromium. See docs/spacing.md.

python -m benchmarks.spacing [--picks 5000] [--skip 0] [fr:en,fr ...]

"fr:en,fr" is French text with English and French ticked, in that order. It needs the test extra, and Chromium on PATH
or in FORETEXT_CHROMIUM. The exit status is 1 if more than one pick in 1,000 needs a repair, not counting those that
French text causes by leaving out the space before a mark.
"""

import argparse
import json
import os
import random
import re
import shutil
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import sync_playwright

import foretext
from benchmarks import texts
from foretext.serve.client import client_script

RUNS = ["en:en"] + [f"{code}:{ticked}" for code in ("de", "es", "fr") for ticked in (code, f"{code},en", f"en,{code}")]
SLOTS = 5
PICKS_PER_REPAIR = 1000
# After these the typist leaves the space to a pick. After any other mark they type it, as the screen lacks it.
PICK_BRINGS_SPACE = re.compile(r"""(\w|(?<!\.)\.|[,;:!?…)\]%])["'’”“»«]?$""")
# The client's question waits for the next call, which brings the answer and a press. So a press costs one round trip.
PAGE = """(slots) => {
  document.body.innerHTML = "<textarea spellcheck=false style='opacity: 0'></textarea>"
    + "<button style='display: none'></button>".repeat(slots);
  const [area, ...buttons] = document.body.children;
  let client, question, answer, clock = 0;
  const ask = (before, after) => new Promise((resolve) => ([question, answer] = [[before, after], resolve]));
  window.start = (text) => {
    client?.close();
    area.value = text;
    area.focus();
    const field = { ...foretextClient.textField(area), caret: null }; // Laying out the grey text is slow.
    client = new foretextClient.Client(field, { ask, buttons, show() {} });
    client.refresh();
    return [area.value, question];
  };
  window.press = async ([edits, key, label]) => {
    answer({ edits });
    await client.refresh();
    if (label) {
      // A second passes between picks, or the client would take them for a tremor.
      const click = Object.defineProperty(new MouseEvent("click"), "timeStamp", { value: (clock += 1000) });
      buttons.find((button) => button.value === label).dispatchEvent(click);
    } else {
      const event = new InputEvent("beforeinput", { inputType: "insertText", data: key, cancelable: true });
      if (area.dispatchEvent(event)) document.execCommand("insertText", false, key);
    }
    await null;
    return [area.value, question];
  };
}"""


class Box:
    """A textarea with the real client, which asks the real predictor."""

    def __init__(self, browser, predictor, script):
        self._predictor, self._page = predictor, browser.new_page()
        self._page.add_script_tag(content=script)
        self._page.evaluate(PAGE, SLOTS)
        self._devtools = self._page.context.new_cdp_session(self._page)  # cheaper for each call than `evaluate`

    def start(self, text):
        self._call("start", text)

    def type(self, key):
        self._call("press", [self._answer, key, None])

    def pick(self, label):
        self._call("press", [self._answer, None, label])

    def close(self):
        self._page.close()

    def _call(self, function, argument):
        call = {"expression": f"{function}({json.dumps(argument)})", "awaitPromise": True, "returnByValue": True}
        reply = self._devtools.send("Runtime.evaluate", call)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        self.text, (before, after) = reply["result"]["value"]
        edits = self._predictor.edits(before, after, k=SLOTS)
        self.labels = [edit.label for edit in edits]
        self._answer = [edit._asdict() for edit in edits]


@dataclass
class Tally:
    characters: int = 0
    presses: int = 0  # keys, picks, and the keys that repairs took
    spaces: int = 0  # presses of the space bar
    picks: int = 0
    unconventional: int = 0  # repairs where French text itself lacks the space before a mark
    repairs: dict = field(default_factory=lambda: defaultdict(list))  # kind -> [(wanted, got), ...]

    @property
    def repaired(self):
        return sum(map(len, self.repairs.values()))

    @property
    def passed(self):
        return (self.repaired - self.unconventional) * PICKS_PER_REPAIR <= self.picks

    def repair(self, wanted, got, press):
        same = len(os.path.commonprefix([wanted, got]))  # noqa: RUF071 (these are no paths)
        self.presses += len(got) + len(wanted) - 2 * same
        fault = "extra space" if got[same:][:1] == " " else "no space" if wanted[same:][:1] == " " else "other text"
        left = wanted[:same][-1:]
        kind = f"{fault} between {'a word' if left.isalnum() else repr(left)} and {press}"
        self.repairs[kind].append((wanted[max(same - 25, 0) :], got[max(same - 25, 0) :]))


def reach(label, line, done):
    """Where a label would take the writer, or 0 if it is not right. Nothing of an edit but its label is looked at.

    It is right if it spells whole words of the line, from the word at the cursor or an earlier one, to beyond the
    `done` characters that are on the screen.
    """
    latest = done + (line[done] == " " and bool(PICK_BRINGS_SPACE.search(line, max(done - 3, 0), done)))
    for start in range(latest, max(done - len(label), -1), -1):
        end = start + len(label)
        if line.startswith(label, start) and not inside_word(line, start) and not inside_word(line, end):
            return end
    return 0


def inside_word(line, place):
    return 0 < place < len(line) and line[place - 1].isalnum() and line[place].isalnum()


def expects_space(line, done, picked_to, spaced_marks):
    """Whether the typist leaves the next space to the client, as docs/spacing.md says that they may."""
    if line[done] != " ":
        return False
    following = line[done + 1]
    if done == picked_to:
        return following.isalnum() or following in spaced_marks
    marks = line[picked_to:done] if picked_to else ""
    if spaced_marks and marks in (" ?", " !"):
        return following.isalpha()
    if marks == ".":
        return line[done - 2].islower() and following.isupper()
    return marks in (",", "?", "!") and following.isalpha()


def type_line(box, line, spaced_marks, tally):
    box.start("")
    done = picked_to = 0
    while done < len(line):
        end, label = max(((reach(label, line, done), label) for label in box.labels), default=(0, ""))
        if end:
            box.pick(label)
            tally.picks += 1
            picked_to, press = end, "a pick"
        else:
            end = done + 1 + expects_space(line, done, picked_to, spaced_marks)
            key = line[end - 1]
            box.type(key)
            tally.spaces += key == " "
            press = "a letter or digit" if key.isalnum() else repr(key)
        tally.presses += 1
        # One space more is no fault yet, since a client may take it back at the next press.
        if box.text not in (line[:end], line[:end] + " "):
            tally.repair(line[:end], box.text, press)
            tally.unconventional += line[end - 1] in spaced_marks and box.text == f"{line[: end - 1]} {line[end - 1]}"
            box.start(line[:end])
            picked_to = 0
        done = len(box.text) if line.startswith(box.text) else end
    if box.text != line:
        tally.repair(line, box.text, "the end")
    tally.characters += len(line)


def replay(browser, predictor, lines, code, picks, script=None):
    """Type whole lines in the language `code`, until there have been that many picks."""
    box, tally = Box(browser, predictor, script or client_script()), Tally()
    for line in lines:
        if tally.picks >= picks:
            break
        type_line(box, line, "?!;:»" if code == "fr" else "", tally)
    box.close()
    return tally


def dev_lines(code):
    """In a fixed random order. A keyboard has one space bar, so each kind of space is a plain one."""
    paths = texts.files("everyday-en/dev") if code == "en" else [texts.data(f"everyday-{code}/dev.txt")]
    lines = [re.sub(r"\s", " ", line) for line in texts.lines(*paths)]
    random.Random(0).shuffle(lines)
    return lines


def report(run, tally):
    presses, spaces = (100 * count / tally.characters for count in (tally.presses, tally.spaces))
    print(f"{run}: {tally.picks} picks, {tally.repaired} repairs ({tally.unconventional} unconventional);", end=" ")
    print(f"{presses:.1f} presses for 100 characters, of which {spaces:.1f} are spaces", flush=True)
    for kind, cases in sorted(tally.repairs.items(), key=lambda each: -len(each[1])):
        print(
            f"  {len(cases):4} {kind}:", "; ".join(f"{got!r} for {wanted!r}" for wanted, got in cases[:3]), flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="*", default=RUNS)
    parser.add_argument("--picks", type=int, default=5000)
    parser.add_argument("--skip", type=int, default=0, help="leave out this many lines")
    parser.add_argument("--client", type=Path, help="a script that defines foretextClient, to judge in place of ours")
    options = parser.parse_args()
    script = options.client and options.client.read_text("utf-8")
    failed = False
    with sync_playwright() as playwright:
        path = shutil.which(os.environ.get("FORETEXT_CHROMIUM") or "chromium")
        browser = playwright.chromium.launch(executable_path=path)
        for run in options.runs:
            code, ticked = run.split(":")
            predictor = foretext.load(language=ticked.split(","))
            tally = replay(browser, predictor, dev_lines(code)[options.skip :], code, options.picks, script)
            report(run, tally)
            failed |= tally.picks < options.picks or not tally.passed
    sys.exit(failed)


if __name__ == "__main__":
    main()
