import json
from html.parser import HTMLParser

import pytest

import foretext
from foretext.measure.report import render


def facts_of(path, text, **options):
    path.write_bytes(text.encode())
    return foretext.explore(path, **options)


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
    report = facts_of(tmp_path / "a.txt", 2 * text, pretokenized=True)
    report["files"][0]["name"] = report["stop_words"] = "<img src=x>.txt"
    parser.feed(render(report))
    assert not tags & {"script", "img", "link"} and "<img src=x>.txt" in shown
    assert text == "...\n" or text.strip() in shown


def test_the_stop_words_fit_the_text_and_are_named(tmp_path):
    english = foretext.explore(texts=["It was in the garden."] * 2)
    assert english["stop_words"] == "english" and "English list" in english._repr_html_()
    finnish = ["Huomenna on taas sateinen päivä, ja me pysymme kotona koko illan."] * 2
    report = foretext.explore(texts=finnish)
    assert report["stop_words"] is None and "Without stop words" not in report._repr_html_()
    assert {"on", "me"} < {each["text"] for each in report["ngrams"][0]["without_stop_words"]}
    (tmp_path / "fi.txt").write_text("on ja me")
    assert "from fi.txt" in foretext.explore(texts=finnish, stop_words=tmp_path / "fi.txt")._repr_html_()


@pytest.mark.parametrize("line", ["We flew to New York.", "New York was cold."])
def test_a_phrase_has_its_own_capitals(line):
    report = foretext.explore(texts=[line] * 3 + [f"The new {each}, a new day" for each in ("car", "hat", "cat")])
    assert {"New York", "new day"} <= {each["text"] for each in report["ngrams"][1]["with_stop_words"]}


def test_files_of_one_name_are_told_apart(tmp_path):
    for name in ("2025/may/a.txt", "2026/may/a.txt", "2026/b.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("some words")
    names = [each["name"] for each in foretext.explore(tmp_path)["files"]]
    assert names == ["2025/may/a.txt", "b.txt", "2026/may/a.txt"]


def test_a_chart_of_ones_is_left_out():
    page = foretext.explore(texts=["one fish and two fish"])._repr_html_()
    assert "Top words" in page and "Zipf" in page and "grams" not in page and "Line lengths" not in page
    assert "Zipf" not in foretext.explore(texts=["all different"])._repr_html_()


def test_a_report_is_a_dict_that_can_be_saved(tmp_path):
    report = foretext.explore(texts=iter(["one fish", None, "two fish"]))
    report.save(tmp_path / "r.json")
    assert json.loads((tmp_path / "r.json").read_bytes()) == report and report["words"] == 4
