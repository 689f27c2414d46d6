"""Save a small file of each of a release's formats, and its answers, for test_released.py.

Run this with the release itself installed, not today's code:  python make.py COMMIT

The text is the start of the model-written messages in recipes/. Only the sizes of the networks are changed from the
release's own, which would take a megabyte.
"""

import json
import os
import sys
from pathlib import Path

import foretext
from foretext.cli import main

HERE = Path(__file__).resolve().parent
LINES = (HERE.parents[1] / "recipes/english/written/care.txt").read_text("utf-8").splitlines(keepends=True)[:120]
# After none of these do the best words tie, as their order could then differ between machines.
NEXT_WORDS = {"I want to": "go", "Can you help": "me", "Where are my": "glasses", "What time is": "the"}


def command(*arguments):
    assert not main(list(arguments))


def model(name, *options):
    command("train", "text.txt", "-o", name, "--order", "3", "--quiet", *options)
    plain = foretext.load(name, plain=True)
    return {
        "score": {text: round(plain.model.score(text), 5) for text in NEXT_WORDS},
        "plain": {text: [each.word for each in plain.predict(text)] for text in NEXT_WORDS},
    }


def profile(name, *more_actions):
    Path("letter.txt").write_text(
        f"We walked to {name} today.\nThe path to {name} was muddy.\n{name} has a café.\n", "utf-8"
    )
    for action in (["on"], ["learn", "letter.txt"], ["block", "soup"], ["allow", "damn"], *more_actions):
        command("profile", *action)
    command("profile", "export", "profile.json")
    os.remove("letter.txt")


def first_release():
    from foretext.build import network

    network.CLASSES, network.EMBEDDED_WORDS, network.WIDTH, network.GATES, network.HIDDEN = 32, 64, 8, 16, 8
    classes = model("classes.foretext", "--class-passes", "60", "--quantize")
    explain = foretext.load("classes.foretext").explain
    classes["parts"] = {text: {word: explain(f"{text} ", word).parts} for text, word in NEXT_WORDS.items()}
    profile("Zorvik")
    return {"counts.foretext": model("counts.foretext"), "classes.foretext": classes}


def second_release():
    from foretext.build.network import fit, module
    from foretext.profile.settings import change_settings

    module.SPANS, module._EXPANSION = (4, 8), 1
    module.BANDS = fit.BANDS = ((32, 8), (48, 4), (64, 3))
    words = sorted({word.strip(".,?!") for line in LINES for word in line.split()[1:]} | {"I", "Can", "Where", "zebra"})
    Path("lexicon.txt").write_text("\n".join(words), "utf-8")
    options = ["--language", "en", "--capitals", "--lexicon", "lexicon.txt", "--network-width", "64"]
    answers = model("network.foretext", *options, "--network-passes", "300")
    os.remove("lexicon.txt")
    explain = foretext.load("network.foretext").explain
    answers["network"] = {}
    for text, word in NEXT_WORDS.items():
        [term] = [each for each in explain(f"{text} ", word).terms if each.name == "network"]
        answers["network"][text] = {word: term.probability}
    profile("Thistlewood", ["add", "14 Mill Road", "--shortcut", "home"])
    change_settings(languages=["de", "en"], sites_off=["example.com"], sites_learning=["mail.example.org"])
    return {"network.foretext": answers}


if __name__ == "__main__":
    make = {"0e18429": first_release, "2fc197e": second_release}[sys.argv[1]]
    (HERE / sys.argv[1]).mkdir()
    os.chdir(HERE / sys.argv[1])  # A model records its sources' paths, so they are kept relative.
    os.environ["FORETEXT_PROFILE"] = "profile.db"
    Path("text.txt").write_text("".join(LINES), "utf-8")
    Path("answers.json").write_text(json.dumps(make(), indent=1) + "\n")
    os.remove("text.txt")
