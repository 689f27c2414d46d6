"""Fit a neural model's primer by prefix tuning, and put it in the package. Needs torch and transformers.

python -m benchmarks.fit_primer [NAME [STEPS]]
"""

import random
import sys

import numpy as np
import torch
from transformers import AutoModelForCausalLM, DynamicCache

from benchmarks.texts import data, files, lines
from foretext.atomic import replacing
from foretext.lm.pretrained import DEFAULT_MODEL, TokenModel
from foretext.lm.pretrained.primer import DOCUMENT_START, EVERYDAY, primer_path
from foretext.lm.pretrained.store import converted

LENGTH = 16
STEPS, BATCH, PARTS, RATE = 250, 400, 3, 0.03  # a step is PARTS batches of BATCH tokens
LONGEST = 192  # tokens of a line
MESSAGES = 0.05  # the share of aac/train; blogs, news and tweets share the rest evenly


def batches(tokens, sources):
    """Lines of like length together, in random order. `sources` gives the number of tokens wanted from each file."""
    chance, chosen = random.Random(0), []
    for path, wanted in sources.items():
        text = list(lines(path))
        chance.shuffle(text)
        while wanted > 0 and text:
            chosen.append((tokens.encode(DOCUMENT_START) * 2 + tokens.encode(text.pop()))[:LONGEST])
            wanted -= len(chosen[-1])
    chosen.sort(key=len)
    found = []
    while chosen:
        batch = [chosen.pop() for _ in range(min(BATCH // len(chosen[-1]), len(chosen)))]
        found.append(torch.tensor([line + [0] * (len(batch[0]) - len(line)) for line in batch]))
    chance.shuffle(found)
    return found


def losses(model, primer, batch, asked):
    """-log P of each token that follows a whole word or a mark: those are the places where foretext asks."""
    cache = DynamicCache()
    for layer, pair in enumerate(primer.unflatten(0, (-1, 2))):
        cache.update(*(each.expand(len(batch), -1, -1, -1) for each in pair), layer)
    hidden = model.model(batch[:, :-1], cache=cache).last_hidden_state
    counted = asked[batch[:, 1:]]
    counted[:, :2] = torch.tensor([False, True])
    logits = model.lm_head(hidden[counted])
    return torch.nn.functional.cross_entropy(logits, batch[:, 1:][counted], reduction="none")


def main(name=DEFAULT_MODEL, steps=STEPS):
    tokens = TokenModel(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, attn_implementation="eager")
    model.requires_grad_(False)
    asked = torch.tensor([bool(each) and not each[:1].isalnum() for each in tokens.token_bytes])
    total, train = int(steps) * PARTS * BATCH, files("hc-en/train")
    shares = dict.fromkeys(train, (1 - MESSAGES) / len(train)) | {data("aac/train.txt"): MESSAGES}
    training = batches(tokens, {path: share * total for path, share in shares.items()})
    dev = batches(tokens, dict.fromkeys(files("hc-en/dev"), 3000))

    # It starts as the keys and values of ordinary text. Steps are in proportion to each head's spread.
    cache = model(torch.tensor([tokens.encode(DOCUMENT_START + EVERYDAY)[:LENGTH]]), use_cache=True).cache
    start = torch.cat([each for layer in cache.layers for each in (layer.keys, layer.values)])
    spread, change = start.std(dim=(2, 3), keepdim=True), torch.zeros_like(start, requires_grad=True)
    steps = len(training) // PARTS
    optimizer = torch.optim.Adam([change], RATE, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 10, 1 - step / steps))
    for step in range(steps + 1):
        if step % 80 == 0 or step == steps:
            primer = (start + spread * change).detach()
            loss = torch.cat([losses(model, primer, batch, asked) for batch in dev]).mean()
            print(f"step {step} of {steps}: dev loss {loss:.4f}", flush=True)
            with replacing(primer_path(converted(name, quantized=True))) as file:
                np.save(file, primer.numpy().astype(np.float16))
        for batch in training[step * PARTS : (step + 1) * PARTS] if step < steps else ():
            losses(model, start + spread * change, batch, asked).sum().backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()


if __name__ == "__main__":
    main(*sys.argv[1:])
