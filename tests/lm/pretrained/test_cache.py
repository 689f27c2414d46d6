import random

import numpy as np

from foretext.lm.pretrained.cache import AttentionCache

CAPACITY = 12


def run(cache, memory, tokens):
    """A stand-in forward pass, whose keys are a hash of the tokens so far. Returns how many were cached."""
    keys = [hash(tokens[: n + 1]) % 2**20 for n in range(len(tokens))]
    known = cache.restore(tokens)
    assert memory[0, 0, :known, 0].tolist() == keys[:known]
    memory[0, 0, known : len(tokens), 0] = keys[known:]
    cache.keep(tokens)
    return known


def make(slots):
    memory = np.zeros((1, 1, CAPACITY, 1), np.float32)
    return AttentionCache(memory, slots * 4), memory


def test_growth_edits_branches_and_other_writers_reuse_what_they_share():
    cache, memory = make(100)
    assert run(cache, memory, (1, 2, 3)) == 0
    assert run(cache, memory, (1, 2, 3, 4)) == 3
    assert run(cache, memory, (1, 2, 9, 9)) == 2
    assert run(cache, memory, (7, 8)) == 0
    assert run(cache, memory, (1, 2, 3, 4, 5)) == 4


def test_a_full_pool_drops_the_end_of_the_oldest_text():
    cache, memory = make(CAPACITY)
    for tokens in [(1,) * 5, (2,) * 5, (3,) * 4]:
        run(cache, memory, tokens)
    assert run(cache, memory, (2,) * 5) == 5
    assert run(cache, memory, (1,) * 5) == 3


def test_never_restores_the_wrong_keys_however_crowded():
    cache, memory = make(20)
    rng = random.Random(0)
    reused = sum(run(cache, memory, tuple(rng.choices((0, 1), k=rng.randint(1, CAPACITY)))) for _ in range(3000))
    assert reused > 3000
