"""foretext profile."""

import argparse
import os
from contextlib import closing

import foretext
from foretext.cli.options import add_force_option, add_input_options, chosen
from foretext.corpus.corpus import Corpus, InputOptions
from foretext.corpus.decoding import passages
from foretext.corpus.sources import find_sources
from foretext.errors import ForetextError
from foretext.locations import default_profile
from foretext.outputs import EXPORT, Outputs
from foretext.profile import Profile
from foretext.profile.database import DamagedProfile
from foretext.profile.entries import Entry, checked_entry, read_entries
from foretext.profile.exchange import export_profile, import_profile
from foretext.profile.reset import delete_set_aside, set_aside

_STATES = {"on": "on", "pause": "paused", "off": "off"}


def define_profile(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="FILE", help="default: your own, in the platform's data folder")
    parser.set_defaults(run=_run, action="status")
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        one = actions.add_parser(name, help=summary)
        one.add_argument("--profile", metavar="FILE", default=argparse.SUPPRESS)
        return one

    action("status", "where the profile is, and whether it is on")
    action("on", "learn from what you write, and use it")
    action("pause", "use what is learned, but learn no more")
    action("off", "neither learn nor use; nothing is deleted")
    add_input_options(action("learn", "learn from documents; one already given is not learned again"))
    add = action("add", "keep a word, a name or a passage, to be offered as it is written")
    what = add.add_mutually_exclusive_group(required=True)
    what.add_argument("text", nargs="?", metavar="TEXT")
    what.add_argument(
        "--from", dest="file", metavar="FILE", help=r"a line each: text, or shortcut, tab, text; \n breaks it"
    )
    add.add_argument("--shortcut", metavar="WORD", help="typing this offers TEXT")
    action("list", "the entries, and the learned, blocked and allowed words").add_argument(
        "prefix", nargs="?", default=""
    )
    waiting = action("waiting", "the learned words that look like misspellings, with their uses and corrections")
    waiting.add_argument("--language", action="append", metavar="CODE", help="en, de, es or fr; repeat to mix")
    action("keep", "trust these spellings from now on").add_argument("words", nargs="+", metavar="WORD")
    action("forget", "remove words from the profile and the disk").add_argument("words", nargs="+", metavar="WORD")
    action("remove", "remove entries, by their text or shortcut").add_argument("words", nargs="+", metavar="ENTRY")
    action("block", "never offer these words").add_argument("words", nargs="+", metavar="WORD")
    action("allow", "offer these words, even if blocked or offensive").add_argument("words", nargs="+", metavar="WORD")
    export = action("export", "write the profile as JSON")
    export.add_argument("file", metavar="FILE")
    add_force_option(export)
    action("import", "merge an export into the profile").add_argument("file", metavar="FILE")
    action("erase", "remove everything").add_argument("--yes", action="store_true", help="confirm")


def _run(options: argparse.Namespace) -> None:
    path, action = options.profile or default_profile(), options.action or "status"
    if action == "erase":
        if os.path.exists(path) and not options.yes:
            raise ForetextError(
                "This removes all entries and all learned, blocked and allowed words for good. Add --yes to confirm."
            )
        if options.yes:
            delete_set_aside(path)
    new = not os.path.exists(path)
    if new and action not in ("on", "add", "block", "allow"):
        if action in ("status", "off", "erase"):
            print(f"The profile is off, and nothing is stored at {path}.")
            return
        raise ForetextError(f"There is no profile yet. Switch it on first: {_command('on', options)}")
    entries = _entries(options) if action == "add" else []  # so that a mistake makes no profile
    try:
        with closing(Profile(path)) as profile:
            if action in ("off", "erase"):  # Damage that neither would touch could still stop suggestions.
                profile.verify()
            if new or action in _STATES:  # Only `on` switches learning on.
                profile.switch(_STATES.get(action, "paused" if action == "add" else "off"))
            if action == "add":
                profile.add(entries)
                if profile.state == "off":
                    print(f"Added, but the profile is off. Switch it on with: {_command('on', options)}")
            else:
                _act(profile, action, options)
    except DamagedProfile:
        if action == "off":
            print(f"The profile was damaged, so it is now off, and its file is kept as {set_aside(path)}.")
        elif action == "erase":
            set_aside(path)
            delete_set_aside(path)
            print(f"The profile was damaged, so its file is deleted. Start a new one with: {_command('on', options)}")
        else:
            raise


def _command(action: str, options: argparse.Namespace) -> str:
    return f"foretext profile {action}" + (f" --profile {options.profile}" if options.profile else "")


def _entries(options: argparse.Namespace) -> list[Entry]:
    if options.file is None:
        return [checked_entry(options.text, options.shortcut)]
    if options.shortcut:
        raise ForetextError("--shortcut is for one entry. In a file, put each shortcut and a tab before its text.")
    return read_entries(options.file)


def _on_one_line(text: str) -> str:
    return text.replace("\n", "\\n").replace("\t", " ")


def _act(profile: Profile, action: str, options: argparse.Namespace) -> None:
    if action in ("forget", "remove"):
        texts = {_on_one_line(text): text for text, _ in profile.entries()}  # as `list` prints them
        for name in dict.fromkeys(options.words):  # A word given twice must not take an entry the second time.
            print(getattr(profile, action)(texts.get(name, name)))
    elif action == "waiting":
        for each in foretext.load(language=options.language).replace(profile=profile).waiting():
            print(*each, sep="\t")
    elif action in ("block", "allow", "keep"):
        for word in options.words:
            getattr(profile, action)(word)
    elif action == "learn":
        corpus = Corpus(options.files, InputOptions(**chosen(options, InputOptions)), personal=True)
        documents = [(source, list(corpus.lines(source))) for source in corpus.sources]  # all, or else none
        for source, lines in documents:
            learned = f"{source.name}: learned {profile.learn_document(lines):,} words"
            print(*filter(None, [learned, corpus.omissions(source)]), sep=". ")
    elif action == "list":
        for text, shortcut in profile.entries():
            if any(each.lower().startswith(options.prefix.lower()) for each in (text, shortcut or "")):
                print(_on_one_line(text), "entry", *filter(None, [shortcut]), sep="\t")
        for word, uses in profile.words(prefix=options.prefix):
            print(f"{word}\t{uses}")
        for word, allowed in profile.rules().items():
            print(f"{word}\t{'allowed' if allowed else 'blocked'}")
    elif action == "export":
        output = Outputs([profile.path], options.force).claim(options.file, EXPORT)
        with output._replace(private=True).open() as file:
            file.write(export_profile(profile))
    elif action == "import":
        source = find_sources(options.file)[0]
        print(f"Gained {import_profile(profile, passages(source), source.name):,} uses of words.")
    elif action == "erase":
        profile.erase()
    else:
        print(f"The profile at {profile.path} is {profile.state}, and holds {len(profile.words()):,} words.")
