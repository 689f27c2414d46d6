"""docs/capstone.md, step by step, on a small zip with the layout of the real one."""

import shlex
import zipfile
from pathlib import Path

import httpx

from foretext.cli import main
from tests.support import as_text, zipf_sentences
from tests.test_docs import ROOT, blocks

PAGE = ROOT / "docs/capstone.md"


def test_from_zip_to_app(tmp_path, monkeypatch, capsys, serving):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("Coursera-SwiftKey.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for seed, kind in enumerate(("blogs", "news", "twitter")):
            english = as_text(zipf_sentences(2000, seed=seed)) + "cut\0 here\x1a\n" + "I bought a case of soda\n" * 5
            archive.writestr(f"final/en_US/en_US.{kind}.txt", english.replace("\n", "\r\n"))
            archive.writestr(f"final/de_DE/de_DE.{kind}.txt", "a case of Bier\n" * 50)
    lines = [line for block in blocks(PAGE, "bash") for line in block.replace("\\\n", "").splitlines()]
    *steps, app = [shlex.split(line)[1:] for line in lines]
    printed = {}
    for step in steps:
        assert main(step) == 0, step
        printed[step[0]] = capsys.readouterr().out
    assert "en_US.twitter.txt" in Path("report.html").read_text("utf-8") and "de_DE" not in printed["info"]
    assert printed["evaluate"].count("capstone.foretext") == 3 and printed["predict"].startswith("soda")
    [program] = blocks(PAGE, "py")
    exec(program, {})
    assert capsys.readouterr().out == "soda\n"
    with serving(*app) as server:
        assert "<textarea" in httpx.get(server.url).text
        answer = httpx.post(f"{server.url}/api/predict", json={"text": "a case of"}, timeout=30).json()
    assert answer["suggestions"][0]["word"] == "soda"
