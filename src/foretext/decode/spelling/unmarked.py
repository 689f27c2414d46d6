"""The words that start with the letters typed once accents and apostrophes are put back.

The vocabulary is walked as a tree of letters, and each key press extends the walks that the last one left alive.
"""

from foretext.cache import Cache
from foretext.decode.spelling.letters import plain
from foretext.decode.spelling.odds import UNMARKED
from foretext.model.model import Model
from foretext.text.tokens import LONGEST_WORD

Readings = dict[str, float]  # a start of some keys -> P(the letters typed | it)


class Unmarked:
    def __init__(self, model: Model) -> None:
        self._vocabulary, self._span = model.vocabulary, model.reader.span
        self._readings: Cache[str, Readings] = Cache()
        self._marked: Cache[str, dict[str, Readings]] = Cache()

    def readings(self, typed: str) -> Readings:
        """Among them are the letters as typed, if any key starts so."""
        if not typed:
            return {"": 1.0}
        found = self._readings.get(typed)
        if found is not None:
            return found
        found = {}
        for length in range(1, min(len(typed), 2) + 1):  # "ss" may be one letter
            last = typed[-length:]
            for start, likelihood in self.readings(typed[:-length]).items():
                if length == 1 and range(*self._span(start + last)):
                    found[start + last] = likelihood
                for longer, step in self._marked_after(start).get(last, {}).items():
                    found[longer] = likelihood * step
        return self._readings.keep(typed, found, 300 + 100 * len(found))

    def _marked_after(self, start: str) -> dict[str, Readings]:
        """For the letters that may be typed next, the longer starts that they stand for with a mark left out."""
        found = self._marked.get(start)
        if found is not None:
            return found
        found = {}
        for longer in self._maybe_marked(start):
            letter = longer[-1]
            if (bare := plain(letter)) and bare != letter.lower():
                for typed in {bare, bare[0]}:
                    found.setdefault(typed, {})[longer] = UNMARKED
            elif not bare and 0 < len(start) < LONGEST_WORD:
                for further, _ in self._vocabulary.extensions(longer):
                    found.setdefault(further[-1], {})[further] = UNMARKED
                for typed, readings in self._marked_after(longer).items():
                    found.setdefault(typed, {}).update({each: UNMARKED * step for each, step in readings.items()})
        return self._marked.keep(start, found, 300 + 400 * len(found))

    def _maybe_marked(self, start: str) -> list[str]:
        """The starts that are a character longer. In ASCII only the apostrophe is a mark, which spares listing them."""
        if self._vocabulary.key(self._span(start)[1] - 1)[len(start) : len(start) + 1].isascii():
            return [start + "'"] if range(*self._span(start + "'")) else []
        return [longer for longer, _ in self._vocabulary.extensions(start)]
