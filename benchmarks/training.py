"""Training and ARPA on hc-en/train, whole processes beside KenLM's; and whether the results agree.

python -m benchmarks.training        # needs cmake, Boost and `pip install kenlm`
"""

import tempfile
from pathlib import Path

import numpy as np

import foretext
from benchmarks.peers import kenlm
from benchmarks.texts import WORK, files, lines, pretokenized, raw, tokenized
from benchmarks.timing import FORETEXT, median_run, run, table
from foretext.arpa.read import read_arpa
from foretext.sizes import show_size


def difference(ours, theirs):
    """The largest gap in log10 between two ARPA files, which must list the same n-grams."""
    gap = 0.0
    for mine, other in zip(read_arpa(ours).levels, read_arpa(theirs).levels, strict=True):
        assert np.array_equal(mine.words, other.words) and np.array_equal(mine.links.offset, other.links.offset)
        for column in ("log_probability", "log_backoff"):
            gap = max(gap, np.abs(getattr(mine, column) - getattr(other, column)).max(initial=0))
    return gap


def main(folder):
    import kenlm as module

    text, ours, arpa, binary = pretokenized(), folder / "ours", folder / "kenlm.arpa", folder / "kenlm.bin"
    row, lmplz_command = table("job", "foretext", "KenLM", "ratio"), [kenlm("lmplz"), "-o5", "-S4G", "-T", folder]

    def compare(job, mine, theirs, show="{:.2f} s".format):
        row(job, show(mine), show(theirs), f"{theirs / mine:.2f}x")

    lmplz = run(*lmplz_command, "--arpa", arpa, stdin=text)
    build = run(kenlm("build_binary"), "probing", arpa, binary)
    train = [FORETEXT, "train", text, "--pretokenized", "-o"]
    trained = median_run(5, *train, ours)
    compare("text to a queryable file", trained.seconds, lmplz.seconds + build.seconds)
    compare("its peak memory, beside lmplz's", trained.peak, lmplz.peak, show_size)
    compare("its file", ours.stat().st_size, binary.stat().st_size, show_size)
    first = run(*train, ours, env={"NUMBA_CACHE_DIR": str(folder / "empty")})
    compare("the same on a first run, which compiles", first.seconds, lmplz.seconds + build.seconds)
    from_raw = median_run(5, FORETEXT, "train", raw(), "--public-text", "-o", folder / "raw")
    compare("the same from raw text", from_raw.seconds, lmplz.seconds + build.seconds)
    filtered = median_run(5, FORETEXT, "train", raw(), "-o", folder / "raw")
    compare("the same with the filter for secrets", filtered.seconds, lmplz.seconds + build.seconds)
    compare("text to ARPA", median_run(3, *train, folder / "ours.arpa").seconds, lmplz.seconds)
    compare(
        "ARPA to a queryable file", median_run(3, FORETEXT, "convert", arpa, folder / "imported").seconds, build.seconds
    )

    model, peer = foretext.open_model(ours), module.Model(str(binary))
    print(f"\n{sum(model.info()['ngrams']):,} n-grams.")
    print(f"Raw text takes {from_raw.seconds / trained.seconds:.2f}x as long as pretokenized.")
    explored = median_run(3, FORETEXT, "explore", raw(), "-o", folder / "report.html")
    print(f"explore takes {explored.seconds:.2f} s, {explored.seconds / from_raw.seconds:.2f}x as long as train.")
    print(f"Largest log10 gap to lmplz's ARPA: {difference(folder / 'ours.arpa', arpa):.1e}", end="")
    held_out = list(tokenized(lines(*files("hc-en/dev"))))
    tokens = sum(len(line.split()) + 1 for line in held_out)
    run(*lmplz_command, "--prune", "0", "1", "--arpa", arpa, stdin=text)
    run(*train, folder / "pruned.arpa", "--min-count", "2")
    print(f"; pruned by count, {difference(folder / 'pruned.arpa', arpa):.1e}.")
    totals = {
        "ours": model.score_many(held_out).sum(),
        "KenLM's": sum(map(peer.score, held_out)),
        "KenLM reading our ARPA": sum(map(module.Model(str(folder / "ours.arpa")).score, held_out)),
        "ours reading KenLM's": foretext.open_model(folder / "imported").score_many(held_out).sum(),
    }
    print(
        "Perplexity on hc-en/dev:", "; ".join(f"{name} {10 ** (-total / tokens):.4f}" for name, total in totals.items())
    )


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        main(Path(name))
