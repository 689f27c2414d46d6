"""One open page. It sends the text around its cursor after every change, and keeps the rest to itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError
from shiny import Session, reactive, render, ui

from foretext.errors import ForetextError
from foretext.lm.pretrained import TokenModel
from foretext.predict.loading import included_languages
from foretext.predict.predictor import Predictor
from foretext.profile.database import DamagedProfile
from foretext.profile.settings import Bar, read_settings
from foretext.serve.app import uploads, views
from foretext.serve.app.messages import UNREADABLE, Hello, Typed
from foretext.serve.app.offers import offers
from foretext.serve.app.shared import Owner, Shared
from foretext.serve.languages import spaced_marks
from foretext.serve.writer.keeper import Keeper
from foretext.serve.writer.latest import Latest
from foretext.serve.writer.predictors import Predictors
from foretext.sizes import show_size


class Visit:
    def __init__(self, session: Session, shared: Shared) -> None:
        self._session, self._shared = session, shared
        self._owner: Owner | None = None  # until the page shows that it knows the secret
        self._keeper = Keeper(None)
        self._languages: tuple[str, ...] = ()
        self._bar = Bar()
        self._chosen = shared.default
        self._trained: Predictors | None = None
        self._ended = False
        self._refining = Latest(partial(self._send, "refined"), self._fail)
        self._comparing, self._explaining = self._output("comparison"), self._output("why")
        self._on("hello", Hello, self._greet)
        self._on("typed", Typed, self._answer)
        session.on_ended(self._end)

    @property
    def predictors(self) -> Predictors:
        return self._trained or self._chosen

    def predictor(self, method: str = "", neural: TokenModel | None = None) -> Predictor:
        return self.predictors.get(method, self._keeper.existing(), neural)

    async def use(self, trained: Predictors | None) -> None:
        """Write with a model of an upload from now on, or else no longer."""
        if trained is not self._trained:
            self._trained = trained
            await self._send_status()

    async def follow_settings(self) -> None:
        """The settings are the owner's, so they reach no other page."""
        if self._owner:
            try:
                settings = read_settings()
                self._bar = settings.bar
                self._owner.neural.follow(settings.neural and not self._shared.fixed.neural)
                self._choose(settings.languages)
            finally:
                await self._send_status()

    async def _greet(self, hello: Hello) -> None:
        owner = self._shared.owner
        if owner and any(map(owner.secret.admits, hello.tokens)):
            self._owner, self._keeper = owner, owner.keeper
            return await self.follow_settings()
        try:
            self._choose(tuple(hello.languages))
        finally:
            await self._send_status()

    def _choose(self, languages: tuple[str, ...]) -> None:
        self._chosen, self._languages = self._shared.predictors(languages), languages

    async def _send_status(self) -> None:
        shared, owner, first = self._shared, self._owner, self.predictors.first
        status = {
            "session": self._session.id,
            "token": owner and owner.secret.token,
            "public": shared.owner is None,
            "profile": self._keeper.path is not None,
            "methods": self.predictors.methods,
            "model": self.predictors.describe(),
            "trained": self._trained is not None,
            "included": included_languages(),
            "languages": (not shared.fixed.models and self._languages) or self._chosen.first.languages,
            "spoken": first.languages,
            "bar": self._bar._asdict(),
            "spacedMarks": spaced_marks(first),
            "fixed": shared.fixed._asdict(),
            "neural": shared.neural is not None,
            "limit": uploads.LARGEST,
            "limitShown": show_size(uploads.LARGEST),
        }
        await self._send("status", status)

    def _end(self) -> None:
        self._ended, self._trained = True, None
        for work in (self._refining, self._comparing, self._explaining):
            work.submit(None)

    async def _answer(self, typed: Typed) -> None:
        try:
            with self._keeper.watching():
                reply = offers(self.predictor(typed.method), typed)
        except DamagedProfile:  # the keeper has let go of it, and writing goes on without
            reply = offers(self.predictor(typed.method), typed)
        await self._send("suggestions", reply | {"profile": self._keeper.state})

        neural, place = self._neural(), (typed.before, typed.after)
        full = partial(self.predictor, neural=neural)
        refines = neural and typed.method in ("", self.predictors.methods[0])
        self._refining.submit((lambda: offers(full(), typed)) if refines else None)
        if typed.compare:
            self._comparing.submit(partial(views.comparison, self.predictors, full, *place))
            self._explaining.submit(
                lambda: views.explanation(full(typed.why_method or typed.method), *place, typed.why)
            )

    def _neural(self) -> TokenModel | None:
        """A model of an upload is there to show what that text alone gives."""
        switched = self._owner.neural.tokens if self._owner else None
        return None if self._trained else self._shared.neural or switched

    def _on(self, name: str, shape: type[BaseModel], handle: Callable[[Any], Any]) -> None:
        @reactive.effect
        async def _() -> None:
            try:
                await handle(shape.model_validate(self._session.input[name]()))
            except ValidationError:
                await self._fail(UNREADABLE, name)
            except ForetextError as error:
                await self._fail(str(error), name)

    def _output(self, name: str) -> Latest[ui.TagList]:
        """A part of the page that shows the result of the latest job."""
        content: reactive.Value[ui.TagList] = reactive.value()

        @self._session.output(id=name, suspend_when_hidden=False)
        @render.ui
        def _() -> ui.TagList:
            return content()

        async def show(tags: ui.TagList) -> None:
            async with reactive.lock():
                if not self._ended:
                    content.set(tags)
                    await reactive.flush()

        return Latest(show, self._fail)

    async def _send(self, name: str, message: dict[str, Any]) -> None:
        await self._session.send_custom_message(name, message)

    async def _fail(self, message: str, answering: str = "") -> None:
        await self._send("problem", {"message": message, "answering": answering})
