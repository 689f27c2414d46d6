"""One writer at one front end: a page of the app, a browser, or an editor."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller
from typing import TypeVar

from foretext.lm.pretrained import TokenModel
from foretext.predict.predictor import Predictor
from foretext.profile.database import DamagedProfile
from foretext.profile.settings import Settings
from foretext.proofread.mistake import Mistake
from foretext.serve.writer.kept import LOOK_BACK
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.profile import WriterProfile
from foretext.serve.writer.shared import Shared
from foretext.text.tokens import straighten

T = TypeVar("T")


class WriterSession:
    """A front end asks twice at a key: `ask` answers at once, and a `refinement` follows with the pretrained model."""

    def __init__(self, shared: Shared, *, owner: bool) -> None:
        """Only whoever started the process has its profile, and the pretrained model that they switched on."""
        self.shared, self.owner = shared, owner
        self.settings, self.chosen = Settings(), shared.default
        self.upload: Predictors | None = None  # a model of the writer's file, which answers in place of those chosen
        self._no_profile = WriterProfile(None)

    @property
    def profile(self) -> WriterProfile:
        return self.shared.profile if self.owner else self._no_profile

    @property
    def predictors(self) -> Predictors:
        return self.upload or self.chosen

    def follow(self, settings: Settings) -> None:
        """If their languages cannot be loaded, it raises and the earlier settings stay."""
        self.settings, self.chosen = settings, self.shared.predictors(settings.languages)

    def follow_neural(self) -> None:
        """Load or drop the pretrained model as the settings say. Loading slows an answer that is being worked out."""
        if not self.shared.overrides.neural:
            self.shared.neural.follow(self.settings)

    def predictor(self, method: str = "", *, refined: bool = False) -> Predictor:
        return self.predictors.get(method, self.profile.existing(), self._pretrained() if refined else None)

    def ask(self, question: Callable[[Predictor], T], method: str = "", *, refined: bool = False) -> T:
        """If the profile turns out to be damaged, writing goes on without it."""
        try:
            with self.profile.watching():
                return question(self.predictor(method, refined=refined))
        except DamagedProfile:
            return question(self.predictor(method, refined=refined))

    def check(self, text: str) -> list[Mistake]:
        """The likely mistakes that the writer has not kept. This is slow work, for a thread that no key waits for."""
        kept, question = self.profile.kept, methodcaller("check", text)
        job = self.refinement(question) or partial(self.ask, question)
        return [
            each
            for each in job()
            if not kept.holds(text[each.start : each.end], text[max(each.start - LOOK_BACK, 0) : each.start])
        ]

    def keep(self, written: str, before: str, *, learning: bool = True) -> bool:
        """The writer means what `check` took for a mistake, which follows `before`. Returns whether it was stored.

        A spelling goes to the profile if that is on and `learning` is allowed here, and else lasts until the process
        ends. A word that is right on its own, such as "there", is kept only after the same word and is never stored,
        or no later misuse of it would be found.
        """
        is_word = straighten(written).replace("'", "").isalpha()
        misspelt = is_word and bool(self.ask(lambda predictor: predictor.check(f"{written} ")))
        if misspelt and learning and self.profile.state == "on":
            self.profile.keep(written)
            return True
        self.profile.kept.add(written, None if misspelt else before)
        return False

    def refinement(self, question: Callable[[Predictor], T], method: str = "") -> Callable[[], T] | None:
        """A slow job that answers again with the pretrained model, or None if that would change nothing."""
        refines = self._pretrained() and method in ("", self.predictors.methods[0])
        return partial(self._refine, question, method) if refines else None

    def _refine(self, question: Callable[[Predictor], T], method: str) -> T:
        answer = self.ask(question, method, refined=True)
        if not self._pretrained():  # It was switched off meanwhile, and could not be freed while this job used it.
            self.shared.free_neural()
        return answer

    def _pretrained(self) -> TokenModel | None:
        """One that a flag names is for every session. An upload has none, as it shows what that text alone gives."""
        switched = self.shared.neural.tokens if self.owner else None
        return None if self.upload else self.shared.default.first.neural or switched
