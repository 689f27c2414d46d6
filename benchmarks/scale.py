"""160M words under a 2 GB cap, beside KenLM under the same; and the same arrays in memory, capped and on a cluster.

python -m benchmarks.scale [--skip-kenlm]        # KenLM needs about 15 minutes and 30 GB of disk
"""

import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster
from xxhash import xxh3_64_hexdigest

import foretext
from benchmarks.peers import kenlm
from benchmarks.texts import WORK, grown
from benchmarks.timing import FORETEXT, median_run, run, table
from foretext.sizes import show_size


def digest(path):
    return {name: xxh3_64_hexdigest(array) for name, array in foretext.open_model(path).container.arrays.items()}


def main(folder):
    small, large, model = grown(1), grown(10), folder / "model"
    row = table("run", "tokens", "words", "n-grams", "time", "peak memory", "file")

    def train(label, text, *options, times=0):
        command = [FORETEXT, "train", text, "--pretokenized", "-o", model, *options]
        done, card = median_run(times, *command) if times else run(*command), foretext.open_model(model).info()
        counts = (f"{each:,}" for each in (card["tokens"], card["vocabulary"], sum(card["ngrams"])))
        row(label, *counts, f"{done.seconds:.1f} s", show_size(done.peak), show_size(card["bytes"]))
        return done.seconds, digest(model)

    base, _ = train("16M words, --memory 2GB", small, "--memory", "2GB", times=3)
    capped, expected = train("160M words, --memory 2GB", large, "--memory", "2GB")
    assert train("160M words, in memory", large, "--memory", "100GB")[1] == expected
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        on_cluster = train(
            "160M words, two Dask workers (the client's memory)", large, "--scheduler", cluster.scheduler_address
        )
    assert on_cluster[1] == expected
    model.unlink()
    if "--skip-kenlm" not in sys.argv:
        arpa, binary = folder / "kenlm.arpa", folder / "kenlm.bin"
        lmplz = run(kenlm("lmplz"), "-o5", "-S2G", "--discount_fallback", "-T", folder, "--arpa", arpa, stdin=large)
        row("lmplz -S 2G", "", "", "", f"{lmplz.seconds:.0f} s", show_size(lmplz.peak), show_size(arpa.stat().st_size))
        build = run(kenlm("build_binary"), "probing", arpa, binary)
        row(
            "then build_binary",
            "",
            "",
            "",
            f"{build.seconds:.0f} s",
            show_size(build.peak),
            show_size(binary.stat().st_size),
        )
        print(f"\nUnder the cap, {(lmplz.seconds + build.seconds) / capped:.1f}x faster than KenLM.")
    print(f"\nTen times the text takes {capped / base:.1f}x the time. All three runs gave identical arrays.")


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        main(Path(name))
