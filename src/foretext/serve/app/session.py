"""One open page. It sends the text around its cursor after every change, and keeps the rest to itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError
from shiny import Session, reactive, render, ui

from foretext.errors import ForetextError
from foretext.predict.loading import included_languages
from foretext.profile.settings import Settings, read_settings
from foretext.serve.app import uploads, views
from foretext.serve.app.messages import UNREADABLE, Check, Hello, Typed
from foretext.serve.app.offers import offers
from foretext.serve.app.secret import Secret
from foretext.serve.writer.latest import Latest
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.profile import asks_for_secret
from foretext.serve.writer.session import WriterSession
from foretext.serve.writer.shared import Shared
from foretext.sizes import show_size


class PageSession:
    def __init__(self, session: Session, shared: Shared, secret: Secret | None) -> None:
        """A public app has no secret. The page is a guest's until it shows that it knows the secret."""
        self._session, self._secret = session, secret
        self.writer = WriterSession(shared, owner=False)
        self._ended = False
        self._refining = Latest(partial(self._send, "refined"), self._fail)
        self._checking = Latest(partial(self._send, "checked"), self._fail)
        self._comparing, self._explaining = self._output("comparison"), self._output("why")
        self._on("hello", Hello, self._greet)
        self._on("typed", Typed, self._answer)
        self._on("check", Check, self._check)
        session.on_ended(self._end)

    async def use(self, upload: Predictors | None) -> None:
        """Write with a model of an upload from now on, or else no longer."""
        if upload is not self.writer.upload:
            self.writer.upload = upload
            await self._send_status()

    async def follow_settings(self) -> None:
        """The settings are the owner's, so they reach no other page."""
        if self.writer.owner:
            try:
                self.writer.follow(read_settings())
                self.writer.follow_neural()
            finally:
                await self._send_status()

    async def _greet(self, hello: Hello) -> None:
        if self._secret and any(map(self._secret.admits, hello.tokens)):
            self.writer.owner = True
            return await self.follow_settings()
        try:
            self.writer.follow(Settings(languages=tuple(hello.languages) or Settings().languages))
        finally:
            await self._send_status()

    async def _send_status(self) -> None:
        writer, shared = self.writer, self.writer.shared
        status = {
            "session": self._session.id,
            "token": self._secret.token if self._secret and writer.owner else None,
            "public": self._secret is None,
            "profile": writer.profile.path is not None,
            "methods": writer.predictors.methods,
            "model": writer.predictors.describe(),
            "trained": writer.upload is not None,
            "included": included_languages(),
            "languages": writer.chosen.first.languages if shared.overrides.models else writer.settings.languages,
            "spoken": writer.predictors.first.languages,
            "bar": writer.settings.bar._asdict(),
            "fixed": shared.overrides._asdict(),
            "neural": shared.default.first.neural is not None,
            "limit": uploads.LARGEST,
            "limitShown": show_size(uploads.LARGEST),
        }
        await self._send("status", status)

    def _end(self) -> None:
        self._ended, self.writer.upload = True, None
        for work in (self._refining, self._checking, self._comparing, self._explaining):
            work.submit(None)

    async def _answer(self, typed: Typed) -> None:
        writer, question = self.writer, partial(offers, typed=typed)
        answer = writer.ask(question, typed.method)
        await self._send(
            "suggestions", answer | {"profile": writer.profile.state, "secret": asks_for_secret(typed.context)}
        )
        self._refining.submit(writer.refinement(question, typed.method))
        if typed.compare:
            full, place = partial(writer.predictor, refined=True), (typed.before, typed.after)
            self._comparing.submit(partial(views.comparison, writer.predictors, full, *place, typed.context))
            method = typed.why_method or typed.method
            self._explaining.submit(lambda: views.explanation(full(method), *place, typed.why, typed.context))

    async def _check(self, asked: Check) -> None:
        def job() -> dict[str, Any]:
            problem = ""
            for each in asked.keep:
                try:
                    self.writer.keep(each.written, each.before, learning=each.learning)
                except ForetextError as error:  # Without an answer, the page would send it again for ever.
                    problem = str(error)
            found = self.writer.check(asked.text)
            return {"id": asked.id, "mistakes": [each._asdict() for each in found], "problem": problem}

        self._checking.submit(job)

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
