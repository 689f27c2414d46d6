"""Uploaded files: held on disk only while they are read, and within a limit, also once unpacked."""

import os
import re
import tempfile
import threading
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import PurePath
from types import GeneratorType

from starlette.requests import Request

from foretext.corpus.corpus import Corpus, InputOptions
from foretext.corpus.decoding import passages
from foretext.corpus.sources import Source
from foretext.errors import ChoiceNeeded, ForetextError
from foretext.model.model import Model
from foretext.profile import Profile
from foretext.profile.exchange import import_profile
from foretext.serve.app.messages import FileChoices
from foretext.sizes import show_size

LARGEST = 50_000_000  # bytes
_ABOUT_A_FLAG = re.compile(r"(?<=\.) (?:(?!\. ).)*? --[a-z].*")  # from the first later sentence that names one
_training = threading.Lock()  # one training already takes every core


def _too_large(name: str) -> ForetextError:
    return ForetextError(f"{name} is over {show_size(LARGEST)}, the limit here. Use the foretext command for it.")


class Upload:
    def __init__(self, path: str, choices: FileChoices, reading: ExitStack) -> None:
        self._path, self._choices, self._reading = path, choices, reading
        self._length = 0
        self.omissions = ""  # once the file is read, a sentence on what was left out of it

    def train(self) -> Model:
        """The model is in a file that has no name, and so goes when the model does."""
        from foretext.build.budget import Budget
        from foretext.build.options import TrainOptions
        from foretext.build.training import train_on

        with _training:
            corpus = self._corpus()
            model = train_on(self._limited(corpus.all_passages()), ["an upload"], TrainOptions(), Budget.of(None))
        self.omissions = corpus.omissions()
        return model

    def teach(self, profile: Profile) -> int:
        """Each file of a zip is a document. Returns the number of words learned, as the next does."""
        corpus = self._corpus(personal=True)
        words = sum(profile.learn_document(self._limited(corpus.lines(source))) for source in corpus.sources)
        self.omissions = corpus.omissions()
        return words

    def merge(self, profile: Profile) -> int:
        return import_profile(profile, self._limited(passages(Source(self._path), self._choices.encoding)), self._path)

    def _corpus(self, personal: bool = False) -> Corpus:
        options = InputOptions(**self._choices.model_dump(exclude={"name", "session", "author"}, exclude_none=True))
        author = self._choices.author
        if author is None and len(senders := self._senders(options)) > 1:
            raise ChoiceNeeded(f"{self._path} has messages from {len(senders)} people.", "author", senders)
        return Corpus(
            self._path, replace(options, author=None if author == "*" else author), LARGEST, personal=personal
        )

    def _senders(self, options: InputOptions) -> list[str]:
        """Asking for a sender whom nobody is called gives the list of all."""
        try:
            next(Corpus(self._path, replace(options, author="?"), LARGEST).all_passages(), None)
        except ForetextError as error:  # any other fault comes again when the file is read
            return error.choices if isinstance(error, ChoiceNeeded) and error.option == "author" else []
        return []

    def _limited(self, text: Iterable[str]) -> Iterator[str]:
        if isinstance(text, GeneratorType):  # Windows cannot delete a file that a reader still has open
            self._reading.callback(text.close)
        for passage in text:
            self._length += len(passage)
            if self._length > LARGEST:
                raise _too_large(f"The text in {self._path}")
            yield passage


@asynccontextmanager
async def received(request: Request, choices: FileChoices) -> AsyncIterator[Upload]:
    """The request's body, as a file with the suffixes of its name. Errors speak of that name, and of no flag."""
    name = choices.name
    if int(request.headers.get("content-length", 0)) > LARGEST:
        raise _too_large(name)
    with ExitStack() as stack:
        path = ""
        try:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="foretext-upload-"))
            suffixes = [each for each in PurePath(name).suffixes[-2:] if each[1:].isalnum() and len(each) < 10]
            path = os.path.join(folder, "".join(["upload", *suffixes]))
            with open(path, "wb") as file:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > LARGEST:
                        raise _too_large(path)
                    file.write(chunk)
            yield Upload(path, choices, stack)
        except OSError as error:
            raise ForetextError(f"Cannot hold {name}: {error.strerror}. Make room on the disk.") from error
        except ChoiceNeeded as error:
            raise ChoiceNeeded(error.problem.replace(path, name), error.option, error.choices) from error
        except ForetextError as error:
            raise type(error)(_ABOUT_A_FLAG.sub("", str(error)).replace(path, name)) from error
