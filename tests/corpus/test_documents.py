"""Only a document's prose is read, a paragraph a line. letter.md is model-written."""

import gzip
import shutil
import subprocess
from pathlib import Path

import pypdf
import pytest
from pypdf.generic import ContentStream, DictionaryObject, NameObject

import foretext
from tests.corpus.reading import lines_of, peak_of_refusal, zipped
from tests.support import arrays_of

LETTER = Path(__file__).with_name("letter.md")


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def by_pandoc(target):
    options = ["--standalone", "--from", "markdown-smart", "--metadata", "pagetitle=Letter"]
    subprocess.run([program("pandoc"), *options, LETTER, "-o", target], check=True)
    return target


def test_the_letter_is_read_as_paragraphs():
    lines = lines_of(LETTER)
    assert len(lines) == 15 and lines[4:6] == ["the blue folder from the second shelf", "a torch & some string"]
    assert lines[1].startswith("Thank you for the lovely") and lines[1].endswith(
        "note aloud to anyone who would listen."
    )


@pytest.mark.parametrize("suffix", ["docx", "html", "rtf"])
def test_the_letter_from_pandoc_gives_the_same_counts(tmp_path, suffix):
    assert arrays_of(foretext.train(by_pandoc(tmp_path / f"a.{suffix}"))) == arrays_of(foretext.train(LETTER))


@pytest.mark.parametrize("suffix", ["docx", "html", "rtf", "pdf"])
def test_the_letter_from_libreoffice_gives_the_same_counts(tmp_path, tmp_path_factory, suffix):
    settings = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'libreoffice').as_uri()}"
    command = [program("soffice"), settings, "--headless", "--convert-to", suffix, "--outdir", tmp_path / "out"]
    subprocess.run([*command, by_pandoc(tmp_path / "a.odt")], check=True, capture_output=True)
    assert arrays_of(foretext.train(tmp_path / "out" / f"a.{suffix}")) == arrays_of(foretext.train(LETTER))


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped({"word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'})


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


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
}


@pytest.mark.parametrize("name", PROSE)
def test_only_prose_is_read_wherever_the_file_is(tmp_path, name):
    content = PROSE[name] if isinstance(PROSE[name], bytes) else PROSE[name].encode()
    saved = {name: content, f"{name}.gz": gzip.compress(content), "a.zip": zipped({name: content})}
    for file, data in saved.items():
        (tmp_path / file).write_bytes(data)
        assert lines_of(tmp_path / file) == ["The café", "One two three."]


def write_pdf(path, pages):
    """Each page is a list of lines, each with its height on the page."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})}
    for lines in pages:
        page, stream = writer.add_blank_page(612, 792), ContentStream(None, None)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        stream.set_data("".join(f"BT /F 12 Tf 72 {y} Td ({text}) Tj ET\n" for y, text in lines).encode())
        page.replace_contents(stream)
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
