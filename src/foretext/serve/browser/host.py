"""Answer the extension, with the writer's profile and settings.

Every request has an `id`, which its reply repeats, and a `type`. It says where the writer is: `site` is the host name
in the address bar, `frame` is that of the frame with the field, and `private` is true in a private window.

    state                             whether it is `on` there, learns and may read a `context`; the `bar`'s settings
    edits     before, after, slots,   the same, with the edits. A second reply, `refined`, may follow. Nothing is kept
              context                 of the context, so no other page's or frame's answer can show it.
    check     text                    the likely `mistakes` in it. Later requests do not wait for this or for `keep`.
    keep      written, before,        whether the spelling was `stored`, which needs the consent that `learn` needs, and
              learning                the `learning` of the field's last edits. Otherwise it lasts until the host ends.
    learn     draft, passages         the number of words learned
    options   change                  what the toolbar's popup shows, after a change to it

A request that fails gets a `problem`, which is a message for the writer.
"""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from foretext.errors import ForetextError
from foretext.locations import default_profile
from foretext.predict.loading import included_languages, load
from foretext.predict.predictor import Predictor
from foretext.profile.settings import Overrides, Settings, read_settings
from foretext.serve.browser.messages import Message, read_message, write_message
from foretext.serve.writer.latest import Latest
from foretext.serve.writer.profile import asks_for_secret
from foretext.serve.writer.session import WriterSession
from foretext.serve.writer.shared import Shared
from foretext.system_locale import system_locale

_UNEXPECTED = "foretext could not answer. If you have upgraded it, reload the extension or restart the browser."


async def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Returns when the browser closes `requests`."""
    host = Host(replies)
    try:
        while (request := await asyncio.to_thread(read_message, requests)) is not None:
            host.handle(request)
    except ForetextError as error:
        raise SystemExit(f"foretext: {error}") from error
    await host.finish()


def _start() -> Shared:
    """With the writer's first language. If their settings are at fault, each request says so."""
    try:
        first = load(language=read_settings().languages[0], locale=system_locale())
    except ForetextError:
        first = load(locale=system_locale())
    return Shared(first, default_profile(), Overrides(), first.languages[0])


class Host:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._shared = _start()
        self._writer, self._profile = WriterSession(self._shared, owner=True), self._shared.profile
        self._refining = Latest(self._deliver, self._note_refining_failed)
        self._refining_problem = ""
        self._proofreader = ThreadPoolExecutor(1)  # With one thread, a check sees what was kept before it.
        self._proofreading: set[asyncio.Task[None]] = set()

    def handle(self, request: Message) -> None:
        if request.get("type") in ("check", "keep"):
            task = asyncio.create_task(self._proofread(request))
            self._proofreading.add(task)
            task.add_done_callback(self._proofreading.discard)
        else:
            write_message(self._replies, self._reply(request))

    async def finish(self) -> None:
        """A spelling that was kept just before the browser closed is still stored."""
        await asyncio.gather(*self._proofreading)

    async def _proofread(self, request: Message) -> None:
        write_message(self._replies, await asyncio.wrap_future(self._proofreader.submit(self._reply, request)))

    def _reply(self, request: Message) -> Message:
        handlers = {
            "state": self._state,
            "edits": self._edits,
            "check": self._check,
            "keep": self._keep,
            "learn": self._learn,
            "options": self._options,
        }
        try:
            reply = handlers[request["type"]](request, read_settings())
        except ForetextError as error:
            reply = {"problem": str(error)}
        except Exception:
            logging.exception("")  # An uncaught one would write its message, which may quote the text, to a log.
            reply = {"problem": _UNEXPECTED}
        return {"id": request.get("id"), **reply}

    def _state(self, request: Message, settings: Settings) -> Message:
        self._writer.follow(settings)
        return {
            "on": request["site"] not in settings.sites_off,
            "learning": self._learns(request, settings),
            "context": settings.context,
            "bar": settings.bar._asdict(),
        }

    def _learns(self, request: Message, settings: Settings) -> bool:
        """Allowing a site does not allow the frames that it embeds from others."""
        allowed = {request["site"], request["frame"]} <= set(settings.sites_learning) - set(settings.sites_off)
        return allowed and not request["private"] and self._profile.state == "on"

    def _edits(self, request: Message, settings: Settings) -> Message:
        state = self._state(request, settings)
        if not state["on"]:
            return state | {"edits": []}
        context = request.get("context", "") if settings.context else ""
        state["learning"] = state["learning"] and not asks_for_secret(context)

        def answer(predictor: Predictor) -> Message:
            found = predictor.edits(request["before"], request["after"], request["slots"], context)
            return {"id": request["id"], "edits": [each._asdict() for each in found]}

        fast = self._writer.ask(answer)
        self._writer.follow_neural()
        self._refining.submit(self._writer.refinement(answer))
        return state | fast | {"refined": False}

    async def _deliver(self, answer: Message) -> None:
        self._refining_problem = ""
        write_message(self._replies, answer | {"refined": True})

    async def _note_refining_failed(self, problem: str) -> None:
        self._refining_problem = problem

    def _check(self, request: Message, settings: Settings) -> Message:
        """It is in the languages of the last edits, which always come first."""
        found = [] if request["site"] in settings.sites_off else self._writer.check(request["text"])
        return {"mistakes": [each._asdict() for each in found]}

    def _keep(self, request: Message, settings: Settings) -> Message:
        """What is kept in a private window must not outlast it, so only its page remembers that."""
        if request["private"] or request["site"] in settings.sites_off:
            return {"stored": False}
        learning = request.get("learning") is True and self._learns(request, settings)
        return {"stored": self._writer.keep(request["written"], request["before"], learning=learning)}

    def _learn(self, request: Message, settings: Settings) -> Message:
        if not self._learns(request, settings):
            return {"words": 0}
        passages = [(each["before"], each["text"], each.get("after", "")) for each in request["passages"]]
        with self._profile.watching():
            return {"words": self._profile.learn(passages, request["draft"])}

    def _options(self, request: Message, settings: Settings) -> Message:
        site, change = request["site"], request.get("change", {})
        changes = {name: change[name] for name in ("bar", "declined", "languages") if change.get(name)}
        if "context" in change:
            changes["context"] = change["context"]
        if "on" in change:
            changes["sites_off"] = _listing(settings.sites_off, site, not change["on"])
        if "allowed" in change:
            changes["sites_learning"] = _listing(settings.sites_learning, site, change["allowed"])
        self._shared.change_settings(**changes)
        if change.get("allowed") and self._profile.state in ("off", "paused"):  # or nothing would be learned there
            self._profile.switch("on")
        if "neural" in change:
            self._shared.neural.switch(change["neural"] is True)
        settings = read_settings()
        self._shared.neural.follow(settings)
        return {
            "on": site not in settings.sites_off,
            "allowed": site in settings.sites_learning,
            "context": settings.context,
            "profile": self._profile.state,
            "languages": settings.languages,
            "included": included_languages(),
            "bar": settings.bar._asdict(),
            "neural": self._shared.neural.status(settings),
            "refiningProblem": self._refining_problem,
            "invitations": self._shared.invitations(settings, by_site=True),
        }


def _listing(sites: tuple[str, ...], site: str, listed: bool) -> list[str]:
    return sorted({*sites, site} if listed else {*sites} - {site})
