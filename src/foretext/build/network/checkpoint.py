"""Save a training run so that it can resume. A checkpoint is a safetensors file, which holds only data."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import safetensors
import safetensors.torch
import torch

from foretext.atomic import StrPath, replacing
from foretext.errors import ForetextError


class Checkpoint(NamedTuple):
    path: StrPath
    fingerprint: str  # of the text and the network's shape
    network: torch.nn.Module
    optimisers: Sequence[torch.optim.Optimizer]

    def save(self, windows_seen: int) -> None:
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for number, optimiser in enumerate(self.optimisers):
            for parameter, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
        metadata = {"fingerprint": self.fingerprint, "windows_seen": str(windows_seen)}
        with replacing(self.path, private=True) as file:
            file.write(safetensors.torch.save(tensors, metadata))

    def restore(self) -> int:
        """Load the weights and the optimisers' state, if the file exists. Returns how many windows were seen."""
        if not os.path.exists(self.path):
            return 0
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118  It is no dict.
        except (safetensors.SafetensorError, OSError) as error:
            raise ForetextError(f"{self.path} is not a checkpoint. Name another file with --checkpoint.") from error
        if metadata.get("fingerprint") != self.fingerprint:
            raise ForetextError(
                f"The checkpoint {self.path} is from other text or options. "
                "Delete it to start again, or name another file with --checkpoint."
            )
        self.network.load_state_dict({name: tensors[f"network/{name}"] for name in self.network.state_dict()})
        states: list[dict[int, dict[str, torch.Tensor]]] = [{} for _ in self.optimisers]
        for key, value in tensors.items():
            if not key.startswith("network/"):
                number, parameter, name = key.split("/")
                states[int(number)].setdefault(int(parameter), {})[name] = value
        for optimiser, state in zip(self.optimisers, states, strict=True):
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return int(metadata["windows_seen"])
