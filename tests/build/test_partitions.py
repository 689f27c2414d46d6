"""However the work is cut up and wherever it runs, the model is the same."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import foretext
from foretext.build import pack, partitions, store
from foretext.build.budget import Budget
from foretext.build.count import sort_within_groups
from foretext.model.trie import Links, children
from tests.support import arrays_of, as_text, distribution, zipf_sentences

TEXT = as_text(zipf_sentences(20_000, words=3000))
EARLIER = (Path(__file__).parents[1] / "model/format-1.foretext").read_bytes()


def squeeze(monkeypatch, **limits):
    for name, value in limits.items():
        monkeypatch.setattr(Budget, name, value)
    monkeypatch.setattr("foretext.corpus.decoding.PIECE", 4096)


@pytest.mark.parametrize("options", [{}, {"min_lines": 2}, {"min_count": 2, "order": 3}, {"order": 1}], ids=str)
def test_small_partitions_on_disk_give_the_same_arrays(trained, monkeypatch, options):
    text = TEXT + "the same old line, the same old line\n" * 20_000  # pairs too common for any partition
    whole = trained(text, **options)
    squeeze(monkeypatch, held=0, block_bytes=100_000, records=9000)
    assert arrays_of(trained(text, **options)) == arrays_of(whole)


def test_a_vocabulary_too_large_is_refused_unless_it_is_limited(trained, monkeypatch):
    limited = trained(TEXT, vocabulary_size=100)
    squeeze(monkeypatch, chunks=1500, block_bytes=50_000)
    with pytest.raises(foretext.ForetextError, match="--vocabulary-size"):
        trained(TEXT)
    assert arrays_of(trained(TEXT, vocabulary_size=100)) == arrays_of(limited)


def test_groups_too_many_for_the_key_are_sorted_in_slices():
    groups = np.repeat(np.arange(10, dtype=np.int32), 3)
    keys = (groups.astype(np.int64) % 4) << 61 | np.tile([3, 1, 2], 10)
    sort_within_groups(keys, groups, 61)
    assert (keys & 7).tolist() == [1, 2, 3] * 10


def test_offsets_work_beyond_32_bits(trained, monkeypatch):
    bases = []
    offsets = np.concatenate(list(pack._links(iter([np.full(70, 1000)]), 2**32 - 5000, 6, np.uint64, bases)))
    assert children(Links(np.concatenate(bases).data, offsets.data, 6), 69) == (2**32 + 64_000, 2**32 + 65_000)
    narrow = trained(TEXT, order=3)
    monkeypatch.setattr(pack, "index_type", lambda _: np.dtype("<u8"))
    wide = trained(TEXT, order=3)
    assert wide.levels[2].links.base.dtype == np.uint64 and distribution(wide, ["ba"]) == distribution(narrow, ["ba"])
    assert wide.score_many(["ba de ko"]) == narrow.score_many(["ba de ko"])


@pytest.mark.parametrize("stage", [(store.Store, "put"), (pack.container, "write")])
def test_a_full_disk_is_named_and_harms_nothing(trained, tmp_path, monkeypatch, stage):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "m").write_bytes(EARLIER)
    monkeypatch.setattr(*stage, full)
    with pytest.raises(foretext.ForetextError, match="No space left"):
        trained(TEXT, output=tmp_path / "m")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"m": EARLIER}


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_earlier_model_and_no_other_file(tmp_path, number):
    (tmp_path / "m").write_bytes(EARLIER)
    command = [sys.executable, "-m", "foretext", "train", "-", "-o", tmp_path / "m"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(TEXT.encode())  # more than a pipe holds, so training has begun when this returns
        process.send_signal(number)
        assert process.communicate(timeout=60)[1].startswith(b"foretext: Interrupted")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"m": EARLIER}


def test_the_output_may_not_be_an_input(tmp_path):
    (tmp_path / "a.txt").write_text("precious")
    with pytest.raises(foretext.ForetextError, match="also an input"):
        foretext.train(tmp_path / "a.txt", output=tmp_path / "a.txt")


def test_a_cluster_gives_the_same_arrays_even_if_a_worker_is_killed(trained, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    whole = trained(TEXT, min_lines=2)
    squeeze(monkeypatch, block_bytes=100_000, records=12_000)
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings, silence_logs=100) as cluster:
        options = {"min_lines": 2, "scheduler": cluster.scheduler_address, "scratch": tmp_path}
        assert arrays_of(trained(TEXT, **options)) == arrays_of(whole)
        victim, counting = cluster.workers[0].pid, partitions._partitions

        def kill_midway(*arguments):
            for number, counted in enumerate(counting(*arguments)):
                if number == 3:
                    psutil.Process(victim).kill()
                yield counted

        monkeypatch.setattr(partitions, "_partitions", kill_midway)
        assert arrays_of(trained(TEXT, **options)) == arrays_of(whole)
        assert cluster.workers[0].pid != victim
    assert not list(tmp_path.iterdir())
