"""Fuzz one of our parsers with atheris. Any exception but ForetextError is a finding.

python -m tests.fuzz.fuzz TARGET -max_total_time=120 -rss_limit_mb=2000 -timeout=20

TARGET is model, network, arpa, profile, table, text, document, lists, edits, check, check_file or settings.
"""

import io
import json
import math
import os
import pkgutil
import struct
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path

# Bounds checks turn an out-of-range index in a kernel into an exception. They need a cache of their own.
os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": os.path.join(tempfile.gettempdir(), "foretext-fuzz-numba")}

import atheris
from xxhash import xxh3_64_intdigest

# Numba cannot compile instrumented code, so the modules that hold kernels, or steps of them, are left plain.
SOURCE = Path(__file__).parents[2] / "src/foretext"
COMPILED = ["jit", "model.trie", "model.smoothing"] + [
    ".".join(path.relative_to(SOURCE).with_suffix("").parts)
    for path in SOURCE.rglob("*.py")
    if b"from foretext.jit import" in path.read_bytes()
]
LAZY = tuple(f"foretext.{name}" for name in ("cli.check", "corpus", "decode", "predict", "proofread"))
with atheris.instrument_imports(include=["foretext"], exclude=[f"foretext.{name}" for name in COMPILED]):
    import foretext
    from foretext.arpa.read import read_arpa
    from foretext.build.lexicon import read_lexicon
    from foretext.cli import main
    from foretext.corpus.corpus import Corpus, InputOptions
    from foretext.jit import TILE
    from foretext.model import transformer
    from foretext.model.arpa import write_arpa
    from foretext.profile import Profile
    from foretext.profile.entries import read_entries
    from foretext.profile.exchange import export_profile, import_profile
    from foretext.profile.settings import read_settings, settings_path
    from foretext.serve.browser.messages import read_message
    from foretext.text.tokenizer import Tokenizer

    # What foretext imports on first use would come too late to be instrumented.
    for module in pkgutil.walk_packages(foretext.__path__, "foretext."):
        if module.name.startswith(LAZY):
            import_module(module.name)

FOLDER = tempfile.TemporaryDirectory()
os.environ["FORETEXT_PROFILE"] = os.path.join(FOLDER.name, "profile.db")  # the settings are beside it
SAMPLE = Path(__file__).parents[1] / "model/format-1.foretext"
RELEASED = Path(__file__).parents[1] / "released"
LEARNED = [(RELEASED / name).read_bytes() for name in ("2fc197e/network.foretext", "0e18429/classes.foretext")]
# The end of a header from `train --base`
ADAPTED = b""","junk":["home"],"adaptation":{"tokens":9,"weight":2,"words":1,"rows":1,"passes":1.5,
"base_perplexity":9.1,"perplexity":4.2}}"""
ITEM_TYPES = ["|u1", "|i1", "<u2", "<u4", "<u8", "<f4"]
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
    foretext.load(model).edits("we sa", " home")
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


def network(data):
    """The first byte chooses a model with a network or word classes. Each later five change one of its arrays."""
    whole = LEARNED[sum(data[:1]) % len(LEARNED)]
    at = whole.rfind(b'{"order"')
    body, header = bytearray(whole[:at]), json.loads(whole[at:])
    listings = list(header["arrays"].values())
    for kind, array, place, value in struct.iter_unpack("<BBHB", data[1 : 1 + (len(data) - 1) // 5 * 5]):
        listing = listings[array % len(listings)]
        item_type, offset, shape = listing
        if kind % 4 == 0:
            listing[0] = ITEM_TYPES[value % len(ITEM_TYPES)]
        elif kind % 4 == 1:
            axis = place % (len(shape) + 1)  # This may be a new one.
            shape[axis : axis + 1] = [value]
        else:
            body[min(offset + place % max(math.prod(shape) * int(item_type[2]), 1), at - 1)] = value
    predictor = foretext.load(file_of(mended(bytes(body) + json.dumps(header).encode()), "model"))
    for text in ("", "Can you help m", "I want to og"):
        assert all(math.isfinite(each.probability) for each in predictor.suggest(text) + predictor.edits(text))
    predictor.check("Were are my glases? I want too go.")
    predictor.letters("I want t")
    predictor.rank("I want", ["to go", "?", "Zorvik"])


def multiply_with_checks(x, tiles, scales, out, multiply=transformer._multiply):
    """Numba's bounds checks do not reach into `multiply_tile`, so what it assumes is asserted here."""
    assert (x.dtype, tiles.dtype, out.dtype) == ("float32", "int8", "float32")
    assert tiles.shape[1:] == (x.shape[1], TILE) and out.shape == (len(x), len(tiles) * TILE)
    assert tiles.flags.c_contiguous and out.flags.c_contiguous
    multiply(x, tiles, scales, out)


transformer._multiply = multiply_with_checks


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
    for name in ("list.txt", "list.csv", "list.dic"):
        with suppress(foretext.ForetextError):
            read_lexicon(file_of(data, name), Tokenizer())
        with suppress(foretext.ForetextError):
            read_entries(file_of(data, name))


def edits(data):
    before, _, after = data.decode(errors="surrogateescape").partition("|")
    try:
        for edit in BILINGUAL.edits(before, after):
            assert edit.start <= len(before) <= edit.end <= len(before + after)
        for each in BILINGUAL.suggest(before, 2):
            assert abs(BILINGUAL.explain(before, each.word).probability - each.probability) < 1e-6
        assert abs(sum(BILINGUAL.letters(before, after).values()) - 1) < 1e-6
    except foretext.ForetextError as error:  # no text is wrong
        raise AssertionError from error


def check(data):
    typed, previous = data.decode(errors="surrogateescape"), 0
    try:
        for start, end, replacements in BILINGUAL.check(typed):
            assert previous <= start < end <= len(typed) and typed[start:end] not in replacements
            previous = end
    except foretext.ForetextError as error:  # no text is wrong
        raise AssertionError from error


def check_file(data):
    """The first byte chooses the format. Each mistake must stand at the line and column that the command gives."""
    path = file_of(data[1:], "a.md" if sum(data[:1]) % 2 else "a.txt")
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        status = main(["check", "--json", "--model", str(RELEASED / "2fc197e/network.foretext"), str(path)])
    if status != 2 and data[1:].isascii() and b"\0" not in data:
        lines = data[1:].splitlines()
        for found in map(json.loads, printed.getvalue().splitlines()):
            assert lines[found["line"] - 1][found["column"] - 1 :].startswith(found["word"].split()[0].encode())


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
        return [export_profile(PROFILE), *(path.read_bytes() for path in RELEASED.glob("*/profile.json"))]
    if target == "document":
        return document_seeds()
    if target == "network":
        return [bytes([array % 2, kind, array, 3, 0, 64]) for array in range(0, 100, 3) for kind in range(3)]
    write_arpa(foretext.open_model(SAMPLE), exported := Path(FOLDER.name, "seed.arpa"))
    return {
        "model": [SAMPLE.read_bytes(), SAMPLE.read_bytes()[:-1] + ADAPTED],
        "arpa": [exported.read_bytes()],
        "settings": [b'{"neural": true, "languages": ["de"], "sites_off": ["a.org"], "bar": {"slots": 3}}'],
        "lists": [b"Tea 3\ndon't\t1e-4\nwell-known\n", b'shortcut,text\nw,"2 Kiln\nLane"\n', b"2\nhello/MS\n"],
        "check": ["I recieve it’s the the wrnog.\r\nTheir is a lot of `cdoe` alot. Vielen Dnak, l’été 🙂".encode()],
        "check_file": [b"\1# A titel\n\n> - Were are my\r\n  glases?\n```\ncdoe\n```\n", b"\0I wnat\nto og.\n"],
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
        try:
            target(data)
        except foretext.ForetextError as error:
            # These are Numba's words. Without its bounds checks, there would have been no error to report.
            assert str(error.__cause__) != "index is out of bounds"

    atheris.Setup([sys.argv[0], str(corpus), *sys.argv[2:]], try_one)
    atheris.Fuzz()
