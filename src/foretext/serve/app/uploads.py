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
_NAMED = 5  # files in one message
# A page has no flags or commands, so a message loses the clause that names one, or all from that sentence on.
_ABOUT_A_COMMAND = re.compile(r", or add --[a-z][^.]*|(?<=\.) (?:(?!\. |, or add ).)*?(?: --[a-z]|`foretext ).*")
_training = threading.Lock()  # one training already takes every core


def _too_large(name: str) -> ForetextError:
    return ForetextError(f"{name} is over {show_size(LARGEST)}, the limit here. Split it into smaller files.")


def _for_a_page(message: str) -> str:
    message = message.replace("Make one with `foretext profile export`.", "Choose a file that “Export” saved.")
    return _ABOUT_A_COMMAND.sub("", message)


class Upload:
    def __init__(self, path: str, choices: FileChoices, reading: ExitStack) -> None:
        self._path, self._choices, self._reading = path, choices, reading
        self._length = 0
        self.omissions = ""  # once the file is read, a sentence on what was left out of it
        self._unreadable: dict[str, str] = {}  # members of a zip, each with the reason

    def train(self) -> Model:
        """The model is in a file that has no name, and so goes when the model does."""
        from foretext.build.budget import Budget
        from foretext.build.options import TrainOptions
        from foretext.build.training import omissions, train_on

        with _training:
            corpus = self._corpus()
            model = train_on(self._limited(corpus.all_passages()), ["an upload"], TrainOptions(), Budget.of(None))
        self.omissions = omissions(corpus, model)
        return model

    def teach(self, profile: Profile) -> int:
        """Each file of a zip is a document. Returns the number of words learned, as the next does."""
        corpus = self._corpus(personal=True)
        documents = [list(self._limited(corpus.lines(source))) for source in corpus.sources]  # all, or else none
        words = sum(map(profile.learn_document, documents))
        self.omissions = corpus.omissions()
        return words

    def merge(self, profile: Profile) -> int:
        return import_profile(profile, self._limited(passages(Source(self._path), self._choices.encoding)), self._path)

    def _corpus(self, personal: bool = False) -> Corpus:
        chosen = self._choices.model_dump(include={"encoding", "member", "column", "format"}, exclude_none=True)
        options = InputOptions(**chosen)
        self._find_unreadable(options)
        author = self._choices.author
        if author is None and len(senders := self._senders(options)) > 1:
            raise ChoiceNeeded(f"{self._path} has messages from {len(senders)} people.", "author", senders)
        return self._readable(replace(options, author=None if author == "*" else author), personal)

    def _readable(self, options: InputOptions, personal: bool = False) -> Corpus:
        corpus = Corpus(self._path, options, LARGEST, personal=personal)
        corpus.files = [file for file in corpus.files if file.member not in self._unreadable]
        return corpus

    def _find_unreadable(self, options: InputOptions) -> None:
        """Try each file of a zip, and ask before leaving out those that cannot be read, such as pictures."""
        corpus = Corpus(self._path, options, LARGEST)
        for file in corpus.files if len(corpus.files) > 1 else []:
            try:
                for _ in self._limited(corpus.passages(file)):
                    pass
            except ForetextError as error:
                if isinstance(error, ChoiceNeeded) or self._length > LARGEST:
                    raise
                self._unreadable[file.member] = _for_a_page(str(error))
        self._length = 0
        if not self._unreadable:
            return
        (_, problem), *others = self._unreadable.items()
        if others:
            names = ", ".join(member for member, _ in others[:_NAMED]) + ", …" * (len(others) > _NAMED)
            problem += f" {len(others)} more cannot be read: {names}"
        if len(self._unreadable) == len(corpus.files):
            raise ForetextError(problem)
        if self._choices.unreadable != "skip":
            raise ChoiceNeeded(problem, "unreadable", ["skip"])

    def _senders(self, options: InputOptions) -> list[str]:
        """Asking for a sender whom nobody is called gives the list of all."""
        try:
            next(self._readable(replace(options, author="?")).all_passages(), None)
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
            raise type(error)(_for_a_page(str(error)).replace(path, name)) from error
