"""The examples in the README and the manual run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from foretext.cli import main
from tests.support import as_text, zipf_sentences

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    """Servers, the neural model and the browser's host have tests of their own."""
    lines = (
        shlex.split(line, comments=True)
        for block in blocks(page, "sh")
        for line in block.replace("\\\n", "").splitlines()
    )
    apart = {"app", "api", "browser", "--neural"}
    return [line[1:] for line in lines if line[:1] == ["foretext"] and not apart & set(line)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) or blocks(page, "python")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = as_text(zipf_sentences(600))
    for name in ("letters.txt", "words.txt", "notes/a.txt", "corpus/a.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for command in commands(page):
        assert main(command) == 0, command
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in [
                each.lower().replace(" ", "-") for each in re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            ]
