"""What a generator is asked, and what it answers."""

from typing import NamedTuple

from foretext.lm.mixture import State
from foretext.model.context import Span, Word

UNFINISHED = 1e-3  # the likelihood that a word which the writer has left behind lacks its end


class Query(NamedTuple):
    state: State  # the mixture, after the text before the word in progress
    typed: str  # that word so far, as written
    prefix: str  # the same as a key
    span: Span  # the ids of the words that start with it
    whole: bool = False  # the cursor is inside the word, so the writer has finished it


class Candidate(NamedTuple):
    """Words that might replace the letters typed. By Bayes's rule they rank by `prior` x `likelihood`."""

    words: tuple[Word, ...]
    prior: float  # P(the words | the context)
    likelihood: float = 1.0  # P(the letters typed | the words), relative to typing them right
    form: str = ""  # how the first word is written, if neither the vocabulary nor the writer has it

    @property
    def probability(self) -> float:
        return self.prior * self.likelihood
