"""Fuzz one of our parsers with atheris. Any exception but ForetextError is a finding.

python -m tests.fuzz.fuzz model|arpa|profile|table|text -max_total_time=120 -rss_limit_mb=2000 -timeout=20
"""

import os
import struct
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

# Bounds checks turn an out-of-range index in a kernel into an exception. They need a cache of their own.
os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": os.path.join(tempfile.gettempdir(), "foretext-fuzz-numba")}

import atheris
from xxhash import xxh3_64_intdigest

# Numba cannot compile instrumented code, so the modules that hold kernels, or steps of them, are left plain.
COMPILED = """jit corpus.interning corpus.ragged model.trie model.smoothing model.compiled model.baking model.backoff
model.scorer model.bulk model.encoding arpa.parse arpa.read arpa.write build.census build.count build.pack
build.shuffle""".split()  # noqa: SIM905
with atheris.instrument_imports(include=["foretext"], exclude=[f"foretext.{name}" for name in COMPILED]):
    import foretext
    from foretext.arpa.read import read_arpa
    from foretext.arpa.write import write_arpa
    from foretext.corpus.corpus import Corpus, InputOptions
    from foretext.profile import Profile
    from foretext.profile.exchange import export_profile, import_profile

FOLDER = tempfile.TemporaryDirectory()
SAMPLE = Path(__file__).parents[1] / "model/format-1.foretext"
PROFILE = Profile(Path(FOLDER.name, "profile.db"))
WRITER = foretext.load(SAMPLE, profile=PROFILE)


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


def model(data):
    """The size and checksums are mended, so that changes reach the code behind them."""
    at = data.rfind(b'{"order"')
    if at >= 64:
        claims = struct.pack("<4Q", len(data), at, xxh3_64_intdigest(data[at:]), xxh3_64_intdigest(data[64:at]))
        data = data[:16] + claims + data[48:]
    opened = foretext.open_model(file_of(data, "model"))
    use(opened)
    use(opened.with_method("katz"))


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


def seeds(target):
    if target == "profile":
        WRITER.learn("feed Zorvik, now\n" * 2)
        WRITER.block("soup")
        return [export_profile(PROFILE)]
    write_arpa(foretext.open_model(SAMPLE), exported := Path(FOLDER.name, "seed.arpa"))
    return {
        "model": [SAMPLE.read_bytes()],
        "arpa": [exported.read_bytes()],
        "table": [b'id,text\n1,"a, ""b"""\n', b"text\tid\na\t1\n", b'{"text": "a"}\n'],
        "text": ["L’été, Dr. İ. don't: 3.5 @a #b a@b.org http://a.com/b ... हिन्दी।\r\n".encode()],
    }[target]


if __name__ == "__main__":
    target, corpus = globals()[sys.argv[1]], Path(FOLDER.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds(sys.argv[1])):
        (corpus / str(number)).write_bytes(seed)
        target(seed)  # compiles the kernels before the clock starts

    def try_one(data):
        with suppress(foretext.ForetextError):
            target(data)

    atheris.Setup([sys.argv[0], str(corpus), *sys.argv[2:]], try_one)
    atheris.Fuzz()
