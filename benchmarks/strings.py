"""Training from a list of strings, beside training from a file of the same lines: `python -m benchmarks.strings`."""

from statistics import median

import foretext
from benchmarks import texts
from benchmarks.timing import table, timed

RUNS = 3


def main():
    path = texts.raw()
    lines = list(texts.lines(path))
    calls = {"a file": lambda: foretext.train(path), "a list": lambda: foretext.train(texts=lines)}
    file_arrays, list_arrays = (call().container.arrays for call in calls.values())  # These runs also warm up.
    same = file_arrays.keys() == list_arrays.keys() and all(
        array.tobytes() == list_arrays[name].tobytes() for name, array in file_arrays.items()
    )
    del file_arrays, list_arrays
    runs = [[timed(call)[0] for call in calls.values()] for _ in range(RUNS)]
    seconds = [median(each) for each in zip(*runs, strict=True)]
    row = table("trained from", "seconds", "ratio")
    for name, each in zip(calls, seconds, strict=True):
        row(name, f"{each:.2f}", f"{each / seconds[0]:.2f}")
    print(f"\n{len(lines):,} lines. The arrays {'are the same' if same else 'DIFFER'}.")


if __name__ == "__main__":
    main()
