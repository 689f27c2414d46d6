import numpy as np

EPSILON, HEAD_WIDTH = 1e-6, 64


def slopes(heads: int) -> np.ndarray:
    return (2.0 ** -np.linspace(1, 7, heads, dtype=np.float32))[:, None, None]
