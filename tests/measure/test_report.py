from html.parser import HTMLParser

import pytest

from foretext.build.options import TrainOptions
from foretext.corpus.corpus import Corpus
from foretext.measure.report import render
from foretext.measure.survey import survey


def facts_of(path, text, **options):
    path.write_text(text)
    return survey(Corpus(path), TrainOptions(**options))


def test_the_facts_of_a_small_corpus(tmp_path):
    facts = facts_of(tmp_path / "a.txt", "the red fox, the red hen\n\nthe end\n")
    assert facts["files"] == [{"name": "a.txt", "bytes": 34, "lines": 2, "words": 8, "longest_line": 24}]
    assert (facts["words"], facts["distinct_words"], facts["coverage"]) == (8, 5, {"50": 2, "90": 5})
    assert facts["zipf"][:2] == [{"rank": 1, "count": 3}, {"rank": 2, "count": 2}]
    pairs = facts["ngrams"][1]
    assert pairs["with_stop_words"][0] == {"text": "the red", "count": 2}
    assert [each["text"] for each in pairs["without_stop_words"]] == ["red fox", "red hen"]
    assert sum(each["lines"] for each in facts["line_lengths"]) == 2


@pytest.mark.parametrize("text", ["x<script>alert(1)</script> x<img/src=x>\n", "...\n"])
def test_markup_stays_text_and_nothing_is_loaded(tmp_path, text):
    tags, shown, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), shown.append
    parser.feed(render(facts_of(tmp_path / "<img src=x>.txt", text, pretokenized=True)))
    assert not tags & {"script", "img", "link"} and "<img src=x>.txt" in shown
    assert text == "...\n" or text.strip() in shown
