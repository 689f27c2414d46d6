"""A reader follows what a profile learns without reading it all again. The sentences are model-written."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

import foretext
from foretext.lm.user import UserNgrams
from foretext.profile import Profile, changes, seen
from foretext.profile.lesson import lesson_of
from foretext.profile.profile import add_lesson
from tests.profile.test_profile import on_disk

WORDS = """we feed the cat and West west Zorvik zorvik Zorvik's Quandle's quandle plumzor Anna's Anna Github github
           Işık işık ışık Scunthorpe scunthorpe 12 , . phone""".split()  # noqa: SIM905  A list would take 26 lines.
CORPUS = "we feed the cat , and Anna . West of GitHub"
STOCK = ["we feed the cat and Zorvik", "and the cat and Anna", "room 12 plumzor", "12 Quandle's"]


# There are enough of these that some get their first and second uses late.
RARE = [f"{first}{second}zor" for first in ("Qua", "qua", "Vli", "vli") for second in "bdfgklmnp"]


def sentence(generator):
    pools = generator.choices([WORDS, STOCK, RARE, ["12"]], [5, 2, 3, 1], k=generator.randint(1, 6))
    return "".join(generator.choice(pool) + generator.choice("     \n") for pool in pools)


def answers(predictor, texts):
    decoder = predictor.decoders[0]
    user, states = decoder.user, [decoder.query(text, "").state for text in texts]
    words = [decoder.model.reader.word(decoder.key(each)) for each in WORDS + RARE]
    contexts = [decoder.reader.read(f"{each} ") for each in WORDS + RARE]
    pairs = [UserNgrams(user, 2).predict(context) for context in contexts]
    return {
        "words": (user.keys, user.forms, user.uses, user.total, user.trusted, hash(user.ratios.tobytes())),
        "standings": [decoder.offering[word] for word in words],
        "pairs": [each and (each.counts, each.total) for each in pairs],
        "terms": [[state.terms(word) for word in words[:12]] for state in states],
        "entries": [each.label for each in predictor.edits("Plu", "", 3)],
    }


@pytest.mark.parametrize("seed", range(4))
def test_following_a_profile_gives_the_answers_of_a_fresh_load(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(changes, "KEPT_REVISIONS", 4)
    monkeypatch.setattr("foretext.profile.profile.KEPT_REVISIONS", 4)
    generator, path = random.Random(seed), tmp_path / "profile.db"
    model = foretext.train(texts=[CORPUS] * 3, language=["en", "tr"][seed % 2])
    texts, drafts = [f"{each} " for each in [*STOCK, "we feed the", "12", "Anna\n"]], ["", ""]
    with closing(Profile(path)) as other:
        with other.database.writing() as connection:  # as an earlier release stored it
            add_lesson(connection, lesson_of([["password", "plumzor"], ["12", "Quandle"]] * 2, lambda _: False))
        reader = foretext.load(model, profile=path)
        for step in range(40):
            for _ in range(generator.choice([1, 1, 1, 2, 6])):
                writer, draft, luck = generator.choice([other, reader.profile]), step % 2, generator.random()
                if luck < 0.6:
                    writer.learn(sentence(generator))
                elif luck < 0.94:
                    drafts[draft] += sentence(generator)
                    writer.learn_draft([("", drafts[draft], "")], str(draft))
                elif luck < 0.96:
                    writer.add([(generator.choice(["Plumzor", "Plum Street", "Anna"]), None)])
                else:
                    generator.choice([writer.forget, writer.block, writer.allow])(generator.choice(["Anna", "quandle"]))
            asked = [*texts, sentence(generator)]
            with closing(Profile(path)) as fresh:
                assert answers(reader, asked) == answers(foretext.load(model, profile=fresh), asked)


@pytest.mark.parametrize("learn", [Profile.learn, lambda profile, text: profile.learn_draft([("", text, "")], "a")])
def test_a_lesson_by_another_program_is_read_alone(english, tmp_path, monkeypatch, learn):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    predictor.learn("We feed Zorvik and the cat.")
    predictor.add("14 Mill Road", "home")
    predictor.edits("We feed Zor", "")
    for whole in ("unigrams", "entries", "rules"):
        monkeypatch.setattr(predictor.profile, whole, None)
    with closing(Profile(tmp_path / "profile.db")) as other:
        learn(other, "They like Zorvik.")
    assert predictor.suggest("We feed Zor")[0].word == "Zorvik"
    assert predictor.edits("home", "")[0].label == "14 Mill Road"


@pytest.mark.parametrize("text", ["We need 12 plumzor", "We need 12 more plumzor", "We like plumzor, 12 times"])
def test_uses_by_a_number_are_counted_as_they_are_learned(english, tmp_path, text):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    for _ in range(3):
        with predictor.profile.database.writing(learning=True) as connection:  # past today's filter
            add_lesson(connection, lesson := lesson_of([text.split()], lambda _: False))
            changes.note_lesson(connection, set(lesson.lines[0]))
        assert "plumzor" not in [each.word for each in predictor.suggest("plumz")]
    predictor.learn("We feed plumzor")
    assert "plumzor" in [each.word for each in predictor.suggest("plumz")]


def test_a_name_and_its_possessive_count_together_across_lessons(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    for text in ("It is Zorvik's.", "We feed Zorvik."):
        predictor.learn(text)
        found = [each.word for each in predictor.suggest("Zorv")]
    assert {"Zorvik", "Zorvik's"} <= set(found)


def test_what_is_taken_back_or_forgotten_leaves_the_list_of_changes(tmp_path):
    with closing(Profile(tmp_path / "profile.db")) as profile:
        profile.learn_draft([("", "It is plumzor.", "")], "a")
        assert ("plumzor",) in profile.database.read("SELECT word FROM changes")
        profile.learn_draft([("", "It is plumzor. That is the password.", "")], "a")
        profile.learn("We feed Zorvik.")
        assert b"plumzor" not in on_disk(tmp_path / "profile.db") and b"zorvik" in on_disk(tmp_path / "profile.db")
        profile.forget("Zorvik")
        assert b"zorvik" not in on_disk(tmp_path / "profile.db")


def rows(profile):
    tables = profile.database.read("SELECT name FROM sqlite_master WHERE type = 'table'")
    return sum(profile.database.read(f"SELECT count(*) FROM {name}")[0][0] for (name,) in tables)


def test_only_the_latest_drafts_are_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr(seen, "MOST_HASHES", 400)
    with closing(Profile(tmp_path / "profile.db")) as profile:
        assert profile.learn_document(["A letter."])
        sizes, long_lived = [], ""
        for number in range(60):
            profile.learn_draft([("", "We feed the cat.", "")], str(number))
            sizes.append(rows(profile))
            if number % 5 == 0:
                long_lived += "Yes. "
                assert profile.learn_draft([("", long_lived, "")], "still open") == 1
        assert np.ptp(sizes[-20:]) < 20
        assert profile.learn_draft([("", "We feed the cat.", "")], "55") == 0
        assert profile.learn_document(["A letter."]) == 0


def test_threads_that_ask_while_another_learns_leave_nothing_stale(tmp_path):
    model = foretext.train(texts=[CORPUS] * 3)
    reader, generator = foretext.load(model, profile=tmp_path / "profile.db"), random.Random(0)
    texts = [f"{each} " for each in [*STOCK, "we feed the", "the"]]
    with ThreadPoolExecutor(3) as pool:
        jobs = []
        for _ in range(30):
            jobs.append(pool.submit(reader.learn, sentence(generator)))
            jobs += [pool.submit(reader.suggest, text) for text in texts]
        for job in jobs:
            job.result()
    with closing(Profile(tmp_path / "profile.db")) as fresh:
        assert answers(reader, texts) == answers(foretext.load(model, profile=fresh), texts)


def test_a_key_follows_its_form_to_another_word(tmp_path):
    model = foretext.train(texts=["bu ışık güzel"] * 3, language="tr")
    predictor = foretext.load(model, profile=tmp_path / "profile.db")
    for text in ("bu işık", "bu işık", "bu Işık"):
        predictor.learn(text)
        uses = predictor.decoders[0].user.uses
    assert uses[model.reader.word("ışık")] == 3 and "işık" not in uses
