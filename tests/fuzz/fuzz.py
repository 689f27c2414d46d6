"""Fuzz one of our parsers with atheris. Any exception but ForetextError is a finding.

python -m tests.fuzz.fuzz TARGET -max_total_time=120 -rss_limit_mb=2000 -timeout=20

TARGET is model, network, arpa, profile, table, text, document, lists, edits or settings.
"""

import io
import json
import math
import os
import struct
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

# Bounds checks turn an out-of-range index in a kernel into an exception. They need a cache of their own.
os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": os.path.join(tempfile.gettempdir(), "foretext-fuzz-numba")}

import atheris
from xxhash import xxh3_64_intdigest

# Numba cannot compile instrumented code, so the modules that hold kernels, or steps of them, are left plain.
COMPILED = """jit corpus.interning corpus.ragged model.trie model.smoothing model.compiled model.baking model.backoff
model.scorer model.bulk model.encoding arpa.parse arpa.read model.arpa build.census build.count build.pack
build.shuffle""".split()  # noqa: SIM905
with atheris.instrument_imports(include=["foretext"], exclude=[f"foretext.{name}" for name in COMPILED]):
    import foretext
    from foretext.arpa.read import read_arpa
    from foretext.build.lexicon import read_lexicon
    from foretext.corpus.corpus import Corpus, InputOptions
    from foretext.model.arpa import write_arpa
    from foretext.profile import Profile
    from foretext.profile.exchange import export_profile, import_profile
    from foretext.profile.settings import read_settings, settings_path
    from foretext.serve.browser.messages import read_message
    from foretext.text.tokenizer import Tokenizer

FOLDER = tempfile.TemporaryDirectory()
os.environ["FORETEXT_PROFILE"] = os.path.join(FOLDER.name, "profile.db")  # the settings are beside it
SAMPLE = Path(__file__).parents[1] / "model/format-1.foretext"
PROFILE = Profile(Path(FOLDER.name, "profile.db"))
WRITER = foretext.load(SAMPLE, profile=PROFILE)
BILINGUAL = foretext.load(language=["en", "de"], profile=PROFILE)
BILINGUAL.add("14 Mill Road", "home")
SUFFIXES = ["docx", "pdf", "html", "md", "rtf", "eml", "mbox", "txt"]


def file_of(data, name):
    path = Path(FOLDER.name, name)
    path.unlink(missing_ok=True)  # an earlier input may still be mapped
    path.write_bytes(data)
    return path


def use(model):
    for text in ("", "we sailed ", "we saol"):
        foretext.load(model).suggest(text)
    model.info()
    model.score("we sailed home")
    model.score_many(["we sailed to lisbon .", "a b c"])
    write_arpa(model, Path(FOLDER.name, "out.arpa"))


def mended(data):
    """With the right size and checksums, so that changes reach the code behind them."""
    at = data.rfind(b'{"order"')
    if at < 64:
        return data
    claims = struct.pack("<4Q", len(data), at, xxh3_64_intdigest(data[at:]), xxh3_64_intdigest(data[64:at]))
    return data[:16] + claims + data[48:]


def model(data):
    opened = foretext.open_model(file_of(mended(data), "model"))
    use(opened)
    use(opened.with_method("katz"))


@cache
def full_model():
    """A small model with a network, a lexicon and capitals."""
    lexicon = file_of(b"we 9\nsailed 3\nto 8\nthe 9\nwhite\nhouse 2\nhome\nsalt", "lexicon.txt")
    lines = ["we sailed to the White House", "we sailed home", "the white salt to the house"] * 9
    options = {"order": 2, "capitals": True, "language": "en", "network_passes": 1, "network_width": 64}
    return foretext.train(texts=lines, lexicon=lexicon, **options).container


def network(data):
    """The input is a header, and then changes of three bytes each: an array, a place in it, and a value."""
    header, _, changes = data.partition(b"\n")
    whole = bytes(full_model().data)
    body, arrays = bytearray(whole[: whole.rfind(b'{"order"')]), list(json.loads(full_header())["arrays"].values())
    for array, place, value in zip(changes[::3], changes[1::3], changes[2::3], strict=False):
        body[min(arrays[array % len(arrays)][1] + place, len(body) - 1)] = value
    predictor = foretext.load(file_of(mended(bytes(body) + header), "model"))
    for text in ("", "the White h", "we saol"):
        assert all(math.isfinite(each.probability) for each in predictor.suggest(text) + predictor.edits(text))


def full_header():
    whole = bytes(full_model().data)
    return whole[whole.rfind(b'{"order"') :]


def settings(data):
    """The settings file, and a message from the browser."""
    Path(settings_path()).write_bytes(data)
    with suppress(foretext.ForetextError):
        foretext.load(language=read_settings().languages)
    read_message(io.BytesIO(struct.pack("=I", len(data)) + data))
    read_message(io.BytesIO(data))


def arpa(data):
    use(read_arpa(file_of(data, "a.arpa")))


def profile(data):
    import_profile(PROFILE, [data.decode(errors="replace")], "export")
    WRITER.suggest("feed ")
    WRITER.suggest("feed Z")


def table(data):
    for name in ("a.csv", "a.tsv", "a.jsonl", "a.txt"):
        with suppress(foretext.ForetextError):
            list(Corpus(file_of(data, name), InputOptions(column="text")).all_passages())


def text(data):
    typed = data.decode(errors="surrogateescape")
    assert len(WRITER.predict(typed)) == 3
    WRITER.suggest(typed)
    trained = foretext.train(
        file_of(data, "a.txt"), format="text", sentences=len(data) % 2, pretokenized=len(data) % 4 == 0
    )
    foretext.load(trained, profile=PROFILE).suggest(typed)
    assert abs(trained.score(typed) - trained.score_many([typed])[0]) < 1e-6 * (1 + len(typed))


def document(data):
    """The first byte chooses the format."""
    suffix = SUFFIXES[sum(data[:1]) % len(SUFFIXES)]
    list(Corpus(file_of(data[1:], f"a.{suffix}"), InputOptions(), 5_000_000).all_passages())


def lists(data):
    read_lexicon(file_of(data, "lexicon.txt"), Tokenizer())


def edits(data):
    before, _, after = data.decode(errors="surrogateescape").partition("|")
    try:
        for edit in BILINGUAL.edits(before, after):
            assert edit.start <= len(before) <= edit.end <= len(before + after)
        for each in BILINGUAL.suggest(before, 2):
            assert abs(BILINGUAL.explain(before, each.word).probability - each.probability) < 1e-6
    except foretext.ForetextError as error:  # no text is wrong
        raise AssertionError from error


def document_seeds():
    import docx

    word = docx.Document()
    word.add_paragraph("Dear Sam, it is late.")
    word.save(saved := io.BytesIO())
    mail = b"From: Sam <s@example.org>\nContent-Type: text/plain; charset=utf-8; format=flowed\n\nHi \nthere\n> old\n"
    files = [
        saved.getvalue(),
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj "
        b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj 4 0 obj<</Length 14>>stream\nBT (Hi) Tj ET\n"
        b"endstream endobj\ntrailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF",
        b"<html><meta charset=utf-8><p>Hi <b>there</b><br><pre>x</pre>",
        b"---\na: b\n---\n# Hi\n\n*there* [a](b)\n```\nx\n```\n",
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 A;}}Hi \'e9\u233? \par}",
        mail,
        b"From a Mon Jan  4 10:00:00 2027\n" + mail,
        b"04/01/2027, 10:00 - Sam: Hi\nthere\n04/01/2027, 10:01 - Jo: <Media omitted>\n",
    ]
    return [bytes([number]) + each for number, each in enumerate(files)]


def seeds(target):
    if target == "profile":
        WRITER.learn("feed Zorvik, now\n" * 2)
        WRITER.block("soup")
        return [export_profile(PROFILE)]
    if target == "document":
        return document_seeds()
    if target == "network":
        return [full_header() + b"\n" + bytes([array, 3, 127]) for array in range(0, 80, 4)]
    write_arpa(foretext.open_model(SAMPLE), exported := Path(FOLDER.name, "seed.arpa"))
    return {
        "model": [SAMPLE.read_bytes()],
        "arpa": [exported.read_bytes()],
        "settings": [b'{"neural": true, "languages": ["de"], "sites_off": ["example.org"]}'],
        "lists": [b"Tea 3\ndon't\t1e-4\nwell-known\n"],
        "edits": ["Hi Sam,\r\nI recie|ve it’s".encode(), b"password: x. Vielen Dank fu|", b"I amhungry|", b"at ho|"],
        "table": [b'id,text\n1,"a, ""b"""\n', b"text\tid\na\t1\n", b'{"text": "a"}\n'],
        "text": ["L’été, Dr. İ. don't: 3.5 @a #b a@b.org http://a.com/b ... हिन्दी।\r\n".encode()],
    }[target]


if __name__ == "__main__":
    target, corpus = globals()[sys.argv[1]], Path(FOLDER.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds(sys.argv[1])):
        (corpus / str(number)).write_bytes(seed)
        with suppress(foretext.ForetextError):
            target(seed)  # compiles the kernels before the clock starts

    def try_one(data):
        with suppress(foretext.ForetextError):
            target(data)

    atheris.Setup([sys.argv[0], str(corpus), *sys.argv[2:]], try_one)
    atheris.Fuzz()
