"""Build an ONNX graph from ONNX Runtime's own transformer operators, streaming its weights to a side file.

In: `tokens` and `positions` [1, new], `last` [1] (the last position), `length` [] (that plus one), and `past.N`,
each layer's keys and then its values [1, heads, capacity, head size].
Out: `probabilities` of the token after the last, and `present.N`, which may share its memory with `past.N`.
"""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Floats = NDArray[np.float32]

WEIGHTS_FILE = "weights.bin"
# Weights and activations both get one scale for each block of a row. An outlier then coarsens only its own block,
# and a token's scales owe nothing to the tokens beside it.
BLOCK = 32
CONTRIB = "com.microsoft"
ALIGNMENT = 64


def quantize(matrix: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Codes [rows, blocks, BLOCK] and scales [rows, blocks], such that weight = (code - 128) * scale."""
    blocks = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % BLOCK))).reshape(len(matrix), -1, BLOCK)
    scales = np.abs(blocks).max(axis=2) / 127
    blocks /= np.where(scales > 0, scales, 1)[..., None]
    blocks += 128
    return np.rint(blocks, out=blocks).astype(np.uint8), scales


class Graph:
    """Each method adds operators, and takes and returns the names of values."""

    def __init__(self, weights_file: BinaryIO, *, quantized: bool) -> None:
        self._file = weights_file
        self._quantized = quantized
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._past: list[ValueInfoProto] = []
        self._present: list[ValueInfoProto] = []

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant.{len(self._constants)}"
        if array.dtype == np.int64:  # Shape inference reads these, so they stay in the graph.
            tensor = numpy_helper.from_array(array, name)
        else:
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
            self._file.write(bytes(-self._file.tell() % ALIGNMENT))
            for key, value in {"location": WEIGHTS_FILE, "offset": self._file.tell(), "length": array.nbytes}.items():
                tensor.external_data.add(key=key, value=str(value))
            self._file.write(np.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return name

    def op(self, kind: str, *inputs: str, also: Sequence[str] = (), **attributes: Any) -> str:
        """Returns the operator's first output; `also` names the others."""
        output = f"{kind}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output, *also], **attributes))
        return output

    def embed(self, indices: str, table: Floats) -> str:
        stored = table.astype(np.float16) if self._quantized else table
        return self.op("Cast", self.op("Gather", self.constant(stored), indices), to=TensorProto.FLOAT)

    def linear(self, x: str, matrix: Floats, bias: Floats | None = None) -> str:
        """x @ matrix.T + bias."""
        if self._quantized:
            rows, columns = matrix.shape
            codes, scales = quantize(matrix)
            packed = self.constant(codes), self.constant(scales)
            # Accuracy level 4 multiplies in int8.
            y = self.op(
                "MatMulNBits", x, *packed, N=rows, K=columns, bits=8, block_size=BLOCK, accuracy_level=4, domain=CONTRIB
            )
        else:
            y = self.op("MatMul", x, self.constant(matrix.T))
        return y if bias is None else self.op("Add", y, self.constant(bias))

    def attend(self, qkv: str, heads: int, kv_heads: int, head_size: int, rotary: Sequence[str] = ()) -> str:
        """Causal attention over the cache and the new tokens. `rotary` is a table of cosines and one of sines."""
        shape: list[int | str] = [1, kv_heads, "capacity", head_size]
        for values, name in [(self._past, "past"), (self._present, "present")] * 2:
            values.append(helper.make_tensor_value_info(f"{name}.{len(values)}", TensorProto.FLOAT, shape))
        return self.op(
            "GroupQueryAttention",
            *(qkv, "", "", self._past[-2].name, self._past[-1].name, "last", "length", *rotary),
            also=[value.name for value in self._present[-2:]],
            num_heads=heads,
            kv_num_heads=kv_heads,
            do_rotary=int(bool(rotary)),
            domain=CONTRIB,
        )

    def last_token(self, x: str) -> str:
        return self.op("Gather", x, self.constant(np.array([-1], np.int64)), axis=1)

    def head(self, x: str, matrix: Floats) -> str:
        """Logits, up to a constant. Done plainly, this one product causes nearly all of GPT-2's quantisation error.

        Its input has a few huge channels, whose weights barely differ between tokens. Softmax ignores what all
        tokens share, so take that out; then shrink those channels and grow their weights to match.
        """
        matrix = matrix - matrix.mean(axis=0)
        balance = np.sqrt(np.maximum(matrix.std(axis=0), 1e-6))
        matrix /= balance
        return self.linear(self.op("Mul", x, self.constant(balance)), matrix)

    def finish(self, logits: str, vocabulary_size: int) -> bytes:
        self._nodes.append(helper.make_node("Softmax", [logits], ["probabilities"]))
        shapes: dict[str, list[int | str]] = {"tokens": [1, "new"], "positions": [1, "new"], "last": [1], "length": []}
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, shape) for name, shape in shapes.items()]
        output = helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [1, 1, vocabulary_size])
        graph = helper.make_graph(
            self._nodes, "foretext", inputs + self._past, [output, *self._present], self._constants
        )
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())
