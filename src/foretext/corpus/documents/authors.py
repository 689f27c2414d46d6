"""Whose messages `--author` means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from foretext.corpus.documents.document import Message
from foretext.corpus.documents.omissions import Omissions, Reason
from foretext.errors import ChoiceNeeded, ForetextError


def prose_of(content: str | Message, author: str | None, omissions: Omissions) -> str:
    """Nothing of another sender's message, and all of a document that has no sender."""
    if isinstance(content, str):
        return content
    if not author or _is_from(content, author):
        return content.prose
    omissions.add(Reason.OTHER_SENDER, content.prose)
    return ""


def _is_from(message: Message, author: str) -> bool:
    return _folded(author) in map(_folded, message.sender)


def full_name(author: str, messages: Iterable[Message]) -> str:
    """A sender's name or address as given, or else the only name that has all the given words."""
    senders: Counter[str] = Counter()
    for message in messages:
        if _is_from(message, author):
            return author
        senders.update(message.sender[:1])
    if not senders:
        raise ForetextError("--author chooses among e-mails and chat messages, and there are none. Leave it out.")
    fitting = [name for name in senders if _words(author) and _words(author) <= _words(name)]
    if len(set(map(_folded, fitting))) == 1:
        return fitting[0]
    if fitting:
        raise ChoiceNeeded(f"More than one sender is called {author}.", "author", fitting)
    raise ChoiceNeeded(f"No message is from {author}.", "author", [name for name, _ in senders.most_common()])


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", _folded(name)))
