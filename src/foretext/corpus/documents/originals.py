"""A mailbox holds the originals of what its replies quote, so it shows a quotation that has no mark at all."""

import re
from collections import OrderedDict

from foretext.corpus.documents.document import Message
from foretext.corpus.documents.omissions import Omissions, Reason

_FEWEST_WORDS = 5  # Two people may well write the same shorter paragraph.


class Originals:
    """Who first wrote each of the latest paragraphs, and when."""

    def __init__(self, capacity: int, omissions: Omissions) -> None:
        self._capacity, self._omissions = capacity, omissions
        self._first: OrderedDict[int, tuple[frozenset[str], int]] = OrderedDict()

    def without_copies(self, message: Message, subject: str, sent: int) -> Message:
        """Leave out the paragraphs that somebody else wrote before under the same subject."""
        thread = re.sub(r"^(?:\s*\w{1,12} ?[:：])+", "", subject).casefold().split()
        sender = frozenset(map(str.casefold, message.sender))
        own = []
        for paragraph in message.prose.splitlines(keepends=True):
            words = re.findall(r"\w+", paragraph.casefold())
            if len(words) >= _FEWEST_WORDS:
                writer, written = self._first.setdefault(hash((*thread, "", *words)), (sender, sent))
                if len(self._first) > self._capacity:
                    self._first.popitem(last=False)
                if writer != sender and writer.isdisjoint(sender) and written <= sent:
                    self._omissions.add(Reason.QUOTED, paragraph)
                    continue
            own.append(paragraph)
        return message._replace(prose="".join(own))
