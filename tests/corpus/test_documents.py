"""Only a document's prose is read, a paragraph a line. letter.md is model-written."""

import gzip
import re
import subprocess
from pathlib import Path

import pypdf
import pytest
from pypdf.generic import ContentStream, DictionaryObject, NameObject

import foretext
from tests.corpus.reading import lines_of, peak_of_refusal, zipped
from tests.support import arrays_of

LETTER = Path(__file__).with_name("letter.md")


@pytest.fixture
def by_pandoc(program):
    def convert(target):
        options = ["--standalone", "--from", "markdown-smart", "--metadata", "pagetitle=Letter"]
        subprocess.run([program("FORETEXT_PANDOC", "pandoc"), *options, LETTER, "-o", target], check=True)
        return target

    return convert


def test_the_letter_is_read_as_paragraphs():
    lines = lines_of(LETTER)
    assert len(lines) == 15 and lines[4:6] == ["the blue folder from the second shelf", "a torch & some string"]
    assert lines[1].startswith("Thank you for the lovely") and lines[1].endswith(
        "note aloud to anyone who would listen."
    )


@pytest.mark.parametrize("suffix", ["docx", "html", "rtf"])
def test_the_letter_from_pandoc_gives_the_same_counts(by_pandoc, tmp_path, suffix):
    assert arrays_of(foretext.train(by_pandoc(tmp_path / f"a.{suffix}"))) == arrays_of(foretext.train(LETTER))


@pytest.mark.parametrize("suffix", ["docx", "html", "rtf", "pdf"])
def test_the_letter_from_libreoffice_gives_the_same_counts(program, by_pandoc, tmp_path, tmp_path_factory, suffix):
    settings = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'libreoffice').as_uri()}"
    soffice = program("FORETEXT_SOFFICE", "soffice")
    command = [soffice, settings, "--headless", "--convert-to", suffix, "--outdir", tmp_path / "out"]
    subprocess.run([*command, by_pandoc(tmp_path / "a.odt")], check=True, capture_output=True)
    assert arrays_of(foretext.train(tmp_path / "out" / f"a.{suffix}")) == arrays_of(foretext.train(LETTER))


def docx(body, styles="", namespace="http://schemas.openxmlformats.org/wordprocessingml/2006/main"):
    parts = {"word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'}
    if styles:
        parts["word/styles.xml"] = f'<w:styles xmlns:w="{namespace}">{styles}</w:styles>'
    return zipped(parts)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


SHOWN = '<w:vanish w:val="false"/>'


PROSE = {
    "a.md": "---\ntitle: no\n---\n# The café\n```\nno\n```\n    no\n\nOne *two*\n[three](no).![no](no)<!-- no -->",
    "a.htm": """<title>no</title><style>no</style><nav><p>no</nav><h1>The caf&eacute;</h1><pre><b>no</b></pre>
        <script>no</script><p hidden>no<p>One <i>t</i>wo\n three.<footer>no</footer>""",
    "a.html": '<meta charset="iso-8859-1"><p>The café<br>One two three.'.encode("cp1252"),
    "b.html": '<meta charset="windows-1252"><p>The café<br>One two three.'.encode("utf-16"),
    "deep.html": "<div>" * 3000 + "The café" + "</div>" * 3000 + "One two three.",
    "a.rtf": r"""{\rtf1\ansi{\fonttbl{\f0 No;}}{\header no}The caf\'e9\par One {\b two} {\field{\*\fldinst{HYPERLINK
 "http://no"}}{\fldrslt three}}.}""".replace("\n", ""),
    "a.docx": docx(
        f"<w:p>{run('The caf')}{run('é')}</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="SourceCode"/></w:pPr>{run("no")}</w:p>'
        f"<w:sdt><w:p>{run('One ')}<w:ins>{run('two ')}</w:ins><w:moveFrom>{run('no')}</w:moveFrom>"
        f"<w:r><w:instrText>no</w:instrText></w:r><w:hyperlink>{run('three.')}</w:hyperlink></w:p></w:sdt>"
    ),
    "no-body.html": "<!DOCTYPE html><title>no</title><xml>no</xml><main><p>The café</p></main>One two three.",
    "after-end.html": "<html><body><p>The café</p></body></html><p>One two three.",
    "tracked.html": '<p>The <del>no </del>café<p>One two <b style="visibility: hidden">no</b>three.',
    "closed.md": "The <button>no</button>café\n\n<script>\nno\n\nno\n</script>\n\nOne <b>two</b> three.<br>",
    "tracked.rtf": r"{\rtf1 The {\deleted no\'e9\u233?{\b no}\{}caf\'e9\par One \v no\tab\v0 two \v no\plain three."
    r"{\mvf no}{\v{\footnote\plain no}}}",
    "hidden.docx": docx(
        f"<w:p>{run('The café')}{run('no', '<w:vanish/>')}"
        + run("no", '<w:rStyle w:val="Heir"/>')
        + f'</w:p><w:p><w:pPr><w:pStyle w:val="Note"/></w:pPr>{run("no")}{run("One two three.", SHOWN)}</w:p>',
        '<w:style w:styleId="Heir"><w:basedOn w:val="Note"/></w:style>'
        '<w:style w:styleId="Note"><w:basedOn w:val="Heir"/><w:rPr><w:vanish/></w:rPr></w:style>',
    ),
    "strict.docx": docx(
        f"<w:p>{run('The café')}<w:del>{run('no')}</w:del></w:p><w:p>{run('One two three.')}</w:p>",
        namespace="http://purl.oclc.org/ooxml/wordprocessingml/main",
    ),
}


@pytest.mark.parametrize("name", PROSE)
def test_only_prose_is_read_wherever_the_file_is(tmp_path, name):
    content = PROSE[name] if isinstance(PROSE[name], bytes) else PROSE[name].encode()
    saved = {name: content, f"{name}.gz": gzip.compress(content), "a.zip": zipped({name: content})}
    for file, data in saved.items():
        (tmp_path / file).write_bytes(data)
        assert lines_of(tmp_path / file) == ["The café", "One two three."]


@pytest.mark.parametrize("tag", ["<script>", "<title>", "<nav>", "<pre>", "<plaintext>", "<String>", "<!--", "<?php"])
@pytest.mark.parametrize(("marker", "before"), [("", "Put a "), ("", ""), ("- ", "")])
def test_a_tag_that_markdown_never_closes_is_text(tmp_path, tag, marker, before):
    (tmp_path / "a.md").write_text(f"{marker}{before}{tag} goes first.\n\nThe rest.\n")
    assert lines_of(tmp_path / "a.md") == [f"{before}{tag} goes first.", "The rest."]


def test_tags_in_two_paragraphs_of_markdown_are_no_pair(tmp_path):
    lines = ["Open with <style> here.", "Then write.", "Close with it."]
    (tmp_path / "a.md").write_text("\n\n".join(lines) + "</style>")
    assert lines_of(tmp_path / "a.md") == lines


def test_a_docx_whose_text_lies_in_another_format_is_refused(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(f"<w:p>{run('Title')}</w:p><w:altChunk/>"))
    with pytest.raises(foretext.ForetextError, match="embedded document"):
        lines_of(tmp_path / "a.docx")


def write_pdf(path, pages, **encryption):
    """Each page is a list of lines, each with its height on the page."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})}
    for lines in pages:
        page, stream = writer.add_blank_page(612, 792), ContentStream(None, None)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        stream.set_data("".join(f"BT /F 12 Tf 72 {y} Td ({text}) Tj ET\n" for y, text in lines).encode())
        page.replace_contents(stream)
    if encryption:
        writer.encrypt(owner_password="owner", **encryption)
    writer.write(path)
    return path


def test_a_pdf_loses_its_page_furniture_and_hyphenation(tmp_path):
    lines = [
        "The committee met on a wet evening in March, and the whole of the com-",
        "mittee agreed that the hall would need a new roof before the winter came.",
        "A second paragraph begins here, and it runs on as far as the foot of the",
        "page, and over it.",
    ]
    first = [(760, "Minutes"), *zip((140, 126, 100), lines, strict=False), (40, "Page 1 of 2")]
    path = write_pdf(tmp_path / "a.pdf", [first, [(760, "Minutes"), (700, lines[3]), (40, "Page 2 of 2")]])
    assert lines_of(path) == [lines[0][:-1] + lines[1], f"{lines[2]} {lines[3]}"]


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (["re-/gret", "plea-/sure"], ["regret", "pleasure"]),
        (["re-/gret", "plea-/sure", "well-/known", "well-known"], ["regret", "pleasure", "well-known", "well-known"]),
        (["re-/gret", "mother-in-/law", "anti-/French"], ["regret", "mother-in-law", "anti-French"]),
        (["far-/off", "one-way", "two-way", "ill-fed"], ["far-off", "one-way", "two-way", "ill-fed"]),
    ],
)
def test_a_pdf_keeps_only_the_hyphens_that_the_writer_typed(tmp_path, broken, words):
    filler = " and then a good many more short words that fill the line up to a "
    lines = [part for each in broken for part in (filler + each).strip().split("/")]
    lines = re.sub(r"(?<!-)\n(?=and.*-$)", " ", "\n".join(lines), flags=re.M).split("\n")
    path = write_pdf(tmp_path / "a.pdf", [[(600 - 14 * number, line) for number, line in enumerate(lines)]])
    assert [word for word in " ".join(lines_of(path)).split() if word not in filler.split()] == words


@pytest.mark.parametrize("algorithm", ["AES-128", "AES-256-R5"])
def test_an_encrypted_pdf_is_read_unless_it_needs_a_password(tmp_path, algorithm):
    pages = [[(400, "Some words.")]]
    assert lines_of(write_pdf(tmp_path / "a.pdf", pages, user_password="", algorithm=algorithm)) == ["Some words."]
    with pytest.raises(foretext.ForetextError, match="needs a password"):
        lines_of(write_pdf(tmp_path / "b.pdf", pages, user_password="open", algorithm=algorithm))


def test_a_scanned_pdf_is_named(tmp_path):
    with pytest.raises(foretext.ForetextError, match="OCR"):
        lines_of(write_pdf(tmp_path / "a.pdf", [[]]))


@pytest.mark.parametrize("suffix", ["docx", "pdf", "rtf", "eml", "mbox"])
def test_a_misnamed_document_is_refused(tmp_path, suffix):
    (tmp_path / f"a.{suffix}").write_text("just some words")
    with pytest.raises(foretext.ForetextError, match=f"Cannot read .*a.{suffix} as"):
        lines_of(tmp_path / f"a.{suffix}")
    assert lines_of(tmp_path / f"a.{suffix}", format="text") == ["just some words"]


@pytest.mark.parametrize("name", ["a.docx", "a.md.gz", "a.mbox.gz"])
def test_a_document_that_unpacks_too_far_is_refused_in_little_memory(tmp_path, name):
    text = "some words\n" * 2_000_000
    (tmp_path / name).write_bytes(docx(run(text)) if name == "a.docx" else gzip.compress(text.encode(), 1))
    assert peak_of_refusal(tmp_path / name, "over 1 MB") < 12_000_000


def test_dense_markup_is_refused_before_it_is_parsed(tmp_path):
    (tmp_path / "a.md").write_text("- *a*\n" * 100_000)
    assert peak_of_refusal(tmp_path / "a.md", "too much markup") < 12_000_000
