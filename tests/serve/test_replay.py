"""A short part of benchmarks/spacing.py: text is typed through the real client, with the real predictor's picks."""

import pytest

import foretext
from benchmarks.spacing import Box, dev_lines, reach, replay
from foretext.serve.client import client_script

# Model-written, so that they need no data.
LINES = {
    "en": [
        "She said 'hello' and sent the report.pdf to support@example.com",
        "It is about -5 today?? Bring the document(s), please. Thank you",
    ],
    "de": ["Ich habe das Buch »Momo« gelesen, und sie sagt „vielleicht“."],
    "es": ["Hola, ¿qué quieres hacer? ¡Muchas gracias!"],
    "fr": ["Merci beaucoup ! J'ai dit « oui », mais est-ce que tu viens ?"],
}


@pytest.mark.parametrize(
    ("code", "ticked"), [("en", "en"), ("de", "de"), ("de", "en,de"), ("es", "es"), ("es", "en,es"), ("fr", "fr")]
)
def test_marks_after_picks_need_no_repair(chromium, code, ticked):
    tally = replay(chromium, foretext.load(language=ticked.split(",")), LINES[code], code, picks=100)
    assert tally.picks >= 4
    assert not tally.repairs


@pytest.mark.parametrize(("code", "ticked"), [("en", "en"), ("de", "de,en"), ("es", "en,es"), ("fr", "fr")])
def test_real_text_needs_no_repair(chromium, data, code, ticked):
    tally = replay(chromium, foretext.load(language=ticked.split(",")), dev_lines(code), code, picks=100)
    assert tally.picks >= 100
    assert tally.passed, tally.repairs
    assert tally.spaces < tally.picks / 5


@pytest.mark.parametrize(
    ("start", "word", "typed", "label", "result"),
    [("Je pense q", "que", "il", "qu'il", "Je pense qu'il e"), ("Où es", "est", "ce", "est-ce", "Où est-ce e")],
)
def test_a_french_pick_joins_the_pick_before_it(chromium, start, word, typed, label, result):
    box = Box(chromium, foretext.load(language=["en", "fr"]), client_script())
    box.start(start)
    box.pick(word)
    for key in typed:
        box.type(key)
    box.pick(label)
    box.type("e")
    assert box.text == result


@pytest.mark.parametrize(
    ("due", "kind"),
    [
        ("false", "no space between a word and a letter or digit"),
        ("this.at(before)", "extra space between a word and '.'"),
    ],
)
def test_a_client_that_gives_too_few_or_too_many_spaces_fails(chromium, english, due, kind):
    script = f"{client_script()} foretextClient.Spaces.prototype.due = function (before) {{ return {due}; }};"
    tally = replay(chromium, english, LINES["en"], "en", picks=100, script=script)
    assert kind in tally.repairs and not tally.passed


@pytest.mark.parametrize(
    ("screen", "label", "end"),
    [("so", "qu'il", 8), ("so q", "qu'", 6), ("so qu'", "qu'il", 8), ("so qu'", "il dit", 12), ("so q", "qui", 0),
     ("so qu'", "i", 0), ("so qu'", "Il", 0), ("so", "so", 0), ("so", "dit", 0)],
)  # fmt: skip
def test_a_label_is_right_if_it_spells_whole_words_beyond_the_screen(screen, label, end):
    assert reach(label, "so qu'il dit", len(screen)) == end
