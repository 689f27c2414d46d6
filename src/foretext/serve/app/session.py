"""One open page. It sends the text before its cursor after every change, and keeps the rest to itself."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from shiny import Session, reactive, render, ui

from foretext.errors import ForetextError
from foretext.lm.context import WINDOW
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Suggestion
from foretext.serve.app import uploads as uploading
from foretext.serve.app import views
from foretext.serve.app.latest import Latest
from foretext.serve.app.predictors import Predictors
from foretext.sizes import show_size
from foretext.text.tokens import LONGEST_WORD

_WORDS, _PHRASES = 5, 3  # the bar's slots
_SENT = 2 * (WINDOW + 4 * LONGEST_WORD + 1)  # UTF-16 units that hold all the code points that a predictor reads


def _whole(text: object) -> object:
    """JavaScript can cut an emoji in half."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if isinstance(text, str) else text


Text = Annotated[str, BeforeValidator(_whole)]


class Typed(BaseModel):
    id: int
    text: Text = Field(max_length=_SENT)
    k: int = Field(10, ge=1, le=50)
    method: str = ""
    compare: bool = False


class Chosen(BaseModel):
    """A word to explain, for the text of one `Typed`."""

    id: int
    word: Text = Field(max_length=4 * LONGEST_WORD)
    method: str


class Visit:
    def __init__(self, session: Session, shared: Predictors, *, uploads: bool) -> None:
        self._session, self._uploads = session, uploads
        self.shared = self._predictors = shared
        self._typed: Typed | None = None
        self._refining = Latest(partial(self._send, "refined"), self._fail)
        self._comparing, self._explaining = self._output("comparison"), self._output("why")
        self._on("typed", Typed, self._answer)
        self._on("chosen", Chosen, self._explain)
        session.on_flushed(partial(self.use, shared))
        session.on_ended(self._end)

    async def use(self, predictors: Predictors) -> None:
        """Write with these from now on, and tell the page."""
        self._predictors = predictors
        status = {
            "session": self._session.id,
            "window": _SENT,
            "methods": predictors.methods,
            "model": predictors.describe(),
            "trained": predictors is not self.shared,
            "profile": predictors.keeper.path is not None,
            "uploads": self._uploads,
            "limit": uploading.LARGEST,
            "limitShown": show_size(uploading.LARGEST),
        }
        await self._send("status", status)

    def _end(self) -> None:
        self._typed, self._predictors = None, self.shared
        for work in (self._refining, self._comparing, self._explaining):
            work.submit(None)

    async def _answer(self, typed: Typed) -> None:
        self._typed, predictors = typed, self._predictors
        fast, full = predictors.pair(typed.method)
        scores = fast.model.method.scores_only
        reply = _ranking(fast, typed) | {
            "phrases": _offers(fast.phrases(typed.text, _PHRASES), typed.text, scores),
            "context": fast.context(typed.text),
            "measure": "Score" if scores else "Probability",
            "profile": predictors.keeper.state,
        }
        await self._send("suggestions", reply)
        self._refining.submit(partial(_ranking, full, typed) if full.neural else None)
        self._comparing.submit(partial(views.comparison, predictors, typed.text) if typed.compare else None)
        self._explaining.submit(partial(views.explanation, full, typed.text) if typed.compare else None)

    async def _explain(self, chosen: Chosen) -> None:
        if self._typed and self._typed.id == chosen.id:
            predictor = self._predictors.pair(chosen.method).full
            self._explaining.submit(partial(views.explanation, predictor, self._typed.text, chosen.word))

    def _on(self, name: str, shape: type[BaseModel], handle: Callable[[Any], Any]) -> None:
        @reactive.effect
        async def _() -> None:
            try:
                await handle(shape.model_validate(self._session.input[name]()))
            except ValidationError:
                await self._fail("The page sent something that the server cannot read. Reload it.")
            except ForetextError as error:
                await self._fail(str(error))

    def _output(self, name: str) -> Latest[ui.TagList]:
        """A part of the page that shows the result of the latest job."""
        content: reactive.Value[ui.TagList] = reactive.value()

        @self._session.output(id=name, suspend_when_hidden=False)
        @render.ui
        def _() -> ui.TagList:
            return content()

        async def show(tags: ui.TagList) -> None:
            async with reactive.lock():
                if self._typed:  # or the session has ended
                    content.set(tags)
                    await reactive.flush()

        return Latest(show, self._fail)

    async def _send(self, name: str, message: dict[str, Any]) -> None:
        await self._session.send_custom_message(name, message)

    async def _fail(self, message: str) -> None:
        await self._send("problem", {"message": message})


def _ranking(predictor: Predictor, typed: Typed) -> dict[str, Any]:
    words = predictor.suggest(typed.text, max(typed.k, _WORDS))
    return {"id": typed.id, "words": _offers(words, typed.text, predictor.model.method.scores_only)}


def _offers(suggestions: list[Suggestion], text: str, scores: bool) -> list[dict[str, Any]]:
    """`typed` is how much each replaces, in the UTF-16 units that JavaScript counts."""
    return [
        {
            "word": word,
            "value": value,
            "shown": views.figure(value, scores),
            "order": order,
            "typed": len(text[start:].encode("utf-16-le")) // 2,
        }
        for word, value, order, start in suggestions
    ]
