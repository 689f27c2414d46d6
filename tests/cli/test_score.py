import json
import subprocess
import sys

import pytest
from pytest import approx

import foretext


@pytest.fixture
def model(run):
    run("train", "a.txt", "-o", "m")
    return foretext.open_model("m")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_gives_a_line_of_figures(run, model, encoding):
    lines = ["We sail home", "", "we xq zzv"]
    printed = run("score", "--model", "m", stdin="\r\n".join(lines).encode(encoding))
    rows = [list(map(float, row.split("\t"))) for row in printed.splitlines()]
    assert [row[1:3] for row in rows] == [[4, 0], [1, 0], [4, 2]]
    assert [row[0] for row in rows] == approx(list(map(model.score, lines)), abs=1e-4)
    assert [row[3] for row in rows] == approx(list(map(model.perplexity, lines)), abs=1e-2)


def test_files_keep_their_order_and_arpa_is_a_model(run, model, tmp_path):
    run("convert", "m", "m.arpa")
    (tmp_path / "b.txt").write_text("".join("we " * (n % 7) + "\n" for n in range(100_000)))
    rows = list(map(json.loads, run("score", "b.txt", "a.txt", "--model", "m.arpa", "--json").splitlines()))
    assert [row["tokens"] for row in rows] == [n % 7 + 1 for n in range(100_000)] + [5, 5, 5, 4]
    assert rows[-1]["log10_probability"] == approx(model.score("we sail home"), abs=1e-4)


def test_a_line_is_answered_before_the_next_is_sent(model):
    command = [sys.executable, "-m", "foretext", "score", "--model", "m"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as scoring:
        for line, tokens in (("we sail", "3"), ("we", "2")):
            print(line, file=scoring.stdin, flush=True)
            assert scoring.stdout.readline().split("\t")[1] == tokens
    assert scoring.returncode == 0


def test_a_method_without_probabilities_is_refused(run, model):
    assert "scores, not probabilities" in run("score", "a.txt", "--model", "m", "--method", "longest-match", status=1)
