"""Uploaded files: held on disk only while they are read, and within a limit, also once unpacked."""

import os
import tempfile
import threading
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from pathlib import PurePath

from starlette.requests import Request

from foretext.corpus.corpus import Corpus, InputOptions
from foretext.errors import ForetextError
from foretext.model.model import Model
from foretext.sizes import show_size

LARGEST = 50_000_000  # bytes
_training = threading.Lock()  # one training already takes every core


def _too_large(name: str) -> ForetextError:
    return ForetextError(f"{name} is over {show_size(LARGEST)}, the limit here. Use the foretext command for it.")


@asynccontextmanager
async def received(request: Request, name: str) -> AsyncIterator[str]:
    """The path of the request's body, whose suffixes are those of `name`. Errors speak of `name`."""
    if int(request.headers.get("content-length", 0)) > LARGEST:
        raise _too_large(name)
    with tempfile.TemporaryDirectory(prefix="foretext-upload-") as folder:
        suffixes = [each for each in PurePath(name).suffixes[-2:] if each[1:].isalnum() and len(each) < 9]
        path = os.path.join(folder, "".join(["upload", *suffixes]))
        try:
            with open(path, "wb") as file:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > LARGEST:
                        raise _too_large(name)
                    file.write(chunk)
            yield path
        except OSError as error:
            raise ForetextError(f"Cannot hold {name}: {error.strerror}. Make room on the disk.") from error
        except ForetextError as error:
            hint = " In the app, that is the text column under Settings." * ("--column" in str(error))
            raise ForetextError(str(error).replace(path, name) + hint) from error


def limited(passages: Iterable[str], path: str) -> Iterator[str]:
    length = 0
    for passage in passages:
        if (length := length + len(passage)) > LARGEST:
            raise _too_large(f"The text in {path}")
        yield passage


def text_of(path: str, column: str) -> Iterator[str]:
    return limited(Corpus(path, InputOptions(column=column or None), LARGEST).all_passages(), path)


def train(path: str, column: str) -> Model:
    """The model is mapped from a file that has no name, and so goes when the model does."""
    from foretext.build.budget import Budget
    from foretext.build.options import TrainOptions
    from foretext.build.training import train_on

    with _training:
        return train_on(text_of(path, column), ["an upload"], TrainOptions(), Budget.of(None))
