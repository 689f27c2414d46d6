"""Train the word-class predictor. In: the corpus as word ids. Out: its arrays for the model file."""

import numpy as np

from foretext.arrays import Array
from foretext.build.clustering import word_classes
from foretext.build.progress import Progress
from foretext.jit import kernel
from foretext.model.classes import SLOTS, WINDOW, Layers, forward
from foretext.model.vocabulary import START

# The sizes keep the layers within a core's cache, so that a query takes microseconds.
CLASSES, EMBEDDED_WORDS, WIDTH, GATES, HIDDEN = 1024, 16384, 48, 160, 96
_BATCH = 1024
_RATE, _EMBEDDING_RATE, _DECAY = 0.003, 0.17, 0.02


def train_network(tokens: Array, words: int, passes: int, progress: Progress) -> dict[str, Array]:
    counts = np.bincount(tokens, minlength=words)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    classes = word_classes(tokens, ranks, CLASSES)
    own = min(EMBEDDED_WORDS, words)
    inputs = np.where(ranks < own, ranks, own + classes)  # a rarer word is seen as its class
    chance = np.random.default_rng(0)
    layers = _first_layers(chance, np.bincount(classes, counts))
    embeddings = chance.normal(0, 0.1, (inputs.max() + 1, WIDTH)).astype(np.float32)
    squares = np.full(len(embeddings), 1e-3, np.float32)
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in layers]
    places = np.flatnonzero(tokens != START)
    per_pass = -(-len(places) // _BATCH)
    steps = passes * per_pass
    for step in progress(range(steps), "Learning word classes", steps):
        if step % per_pass == 0:
            chance.shuffle(places)
        batch = places[step % per_pass * _BATCH :][:_BATCH]
        rows, seen = _look_back(tokens, batch, inputs, embeddings, SLOTS)
        gradients, seen_gradient = _gradients(layers, seen, classes[tokens[batch]])
        pace = min((step + 1) / 200, 1 - step / steps)
        for weights, gradient, (mean, square) in zip(layers, gradients, moments, strict=True):
            _adam(weights.ravel(), gradient.ravel(), mean.ravel(), square.ravel(), _RATE * pace)
        _adagrad(embeddings, squares, rows, seen_gradient, SLOTS, _EMBEDDING_RATE * pace)
    scales = np.abs(embeddings).max(axis=1, keepdims=True) / 127
    arrays = {
        "of_word": classes.astype(np.uint16),
        "input_of_word": inputs.astype(np.uint16),
        "embeddings": np.round(embeddings / scales).astype(np.int8),
        "embedding_scales": scales,
        **layers._asdict(),
    }
    return {f"classes.{name}": array for name, array in arrays.items()}


def _first_layers(chance: "np.random.Generator", class_counts: Array) -> Layers:
    def weights(rows: int, columns: int) -> Array:
        return chance.normal(0, rows**-0.5, (rows, columns))

    layers = Layers(
        weights(len(SLOTS) * WIDTH, 2 * GATES),
        np.repeat([0.1, 0.5], GATES),
        weights(GATES, HIDDEN),
        np.zeros(HIDDEN),
        weights(HIDDEN, len(class_counts)),
        np.log((class_counts + 1) / class_counts.sum()),
    )
    return Layers(*(each.astype(np.float32) for each in layers))


def _gradients(layers: Layers, seen: Array, targets: Array) -> tuple[Layers, Array]:
    """The gradient of the summed cross-entropy, for the layers and for their input."""
    both, gated, hidden, error = forward(layers, seen)
    np.exp(np.minimum(error, 60, out=error), out=error)
    error *= 1 / error.dot(np.ones(error.shape[1], np.float32))[:, None]
    error[np.arange(len(targets)), targets] -= 1
    hidden_error = error @ layers.output.T
    both_error = _through_gates(both, hidden_error @ layers.hidden.T)
    ones = np.ones(len(targets), np.float32)
    gradients = Layers(
        seen.T @ both_error,
        ones @ both_error,
        gated.T @ hidden_error,
        ones @ hidden_error,
        hidden.T @ error,
        ones @ error,
    )
    return gradients, both_error @ layers.gate.T


@kernel
def _through_gates(both: Array, error: Array) -> Array:
    result, half = np.empty_like(both), error.shape[1]
    for i in range(len(both)):
        for j in range(half):
            passed = error[i, j] * np.float32(both[i, j] > 0)
            result[i, j] = passed * both[i, half + j]
            result[i, half + j] = passed * both[i, j]
    return result


@kernel
def _look_back(tokens: Array, places: Array, inputs: Array, embeddings: Array, slots: Array) -> tuple[Array, Array]:
    """The embedding rows of the window before each place, with <s> before its sentence, and the network's input."""
    rows = np.empty((len(places), WINDOW), np.int64)
    seen = np.zeros((len(places), len(slots), embeddings.shape[1]), np.float32)
    for i, place in enumerate(places):
        for back in range(WINDOW - 1, -1, -1):
            place -= tokens[place] != START
            rows[i, back] = inputs[tokens[place]]
    for i in range(len(places)):
        for back in range(WINDOW):
            slot = max(0, back + len(slots) - WINDOW)
            target, source, weight = seen[i, slot], embeddings[rows[i, back]], slots[slot, back]
            for j in range(len(source)):
                target[j] += weight * source[j]
    return rows, seen.reshape(len(places), -1)


@kernel
def _adam(weights: Array, gradient: Array, mean: Array, square: Array, rate: float) -> None:
    size, shrink = np.float32(rate), np.float32(1 - rate * _DECAY)
    for i in range(len(weights)):
        mean[i] += np.float32(0.1) * (gradient[i] - mean[i])
        square[i] += np.float32(0.005) * (gradient[i] * gradient[i] - square[i])
        weights[i] = weights[i] * shrink - size * mean[i] / (np.sqrt(square[i]) + np.float32(1e-6))


@kernel
def _adagrad(embeddings: Array, squares: Array, rows: Array, gradient: Array, slots: Array, rate: float) -> None:
    """Each embedding has one step size, which falls as it is used."""
    by_slot = gradient.reshape(len(rows), len(slots), -1)
    energy = np.empty(len(slots), np.float32)
    for i in range(len(rows)):
        for slot in range(len(slots)):
            energy[slot] = 0
            for value in by_slot[i, slot]:
                energy[slot] += value * value
        for back in range(WINDOW):
            slot, row = max(0, back + len(slots) - WINDOW), rows[i, back]
            weight, target, source = slots[slot, back], embeddings[row], by_slot[i, slot]
            squares[row] += weight * weight * energy[slot] / len(source)
            size = np.float32(rate * weight / np.sqrt(squares[row]))
            for j in range(len(source)):
                target[j] -= size * source[j]
