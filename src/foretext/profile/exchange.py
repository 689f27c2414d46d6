"""A profile out to JSON and back."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from foretext.errors import ForetextError
from foretext.profile.entries import Entry, checked_entry
from foretext.profile.lesson import GAP, LINE_START, TOKENIZER, Gram, Lesson, keys_of
from foretext.profile.profile import Profile, add_entries, add_lesson
from foretext.text import tokens
from foretext.text.blocking import rule_key, ruling
from foretext.text.clues import looks_secret

FORMAT = 3
LARGEST = 300_000_000  # characters
_MARKERS = (LINE_START, tokens.NUMBER, tokens.LINK, tokens.HANDLE, tokens.HASHTAG)
_GRAMS = "SELECT first, second, word, count FROM grams WHERE word != ''"


def export_profile(profile: Profile) -> bytes:
    read = profile.database.read
    content = {"foretext_profile": FORMAT, "rules": profile.rules(), "forms": dict(read("SELECT * FROM forms"))}
    return json.dumps(content | {"entries": profile.entries(), "grams": read(_GRAMS)}, ensure_ascii=False).encode()


def import_profile(profile: Profile, passages: Iterable[str], name: str) -> int:
    """Raise each count to the export's, so importing twice changes nothing. Returns the number of words gained."""
    text, length = [], 0
    for passage in passages:
        text.append(passage)
        if (length := length + len(passage)) > LARGEST:
            raise ForetextError(
                f"{name} is over {LARGEST // 10**6} MB, too large for a profile export. Check the file."
            )
    try:
        rules, forms, grams, entries = _parse(json.loads("".join(text)), name)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ForetextError(f"{name} is not a profile export. Make one with `foretext profile export`.") from error
    own_rules = profile.rules()

    def is_refused(key: str) -> bool:
        """A word that the export itself blocks keeps its counts, as it did in the profile that it came from."""
        blocked_here_only = ruling(key, own_rules) is False and ruling(key, rules) is not False
        return blocked_here_only or looks_secret(forms.get(key, key))

    kept = {key for key in {key for gram in grams for key in keys_of(gram)} if _is_key(key) and not is_refused(key)}
    with profile.database.writing() as connection:
        connection.executemany("INSERT OR IGNORE INTO rules VALUES (?, ?)", (rules | own_rules).items())
        add_entries(connection, entries, replace=False)
        have = Counter({(first, second, word): count for first, second, word, count in connection.execute(_GRAMS)})
        new = Counter({gram: count for gram, count in grams.items() if _is_made_of(gram, kept)}) - have
        written = {key: forms.get(key, key) for key in kept if TOKENIZER.is_word(key)}
        return add_lesson(connection, Lesson(new, {}, written))


def _is_made_of(gram: Gram, keys: set[str]) -> bool:
    first, second, word = gram
    return keys.issuperset([*(first.split(" ") if first else ()), second or word, word])


def _is_key(key: str) -> bool:
    return key in _MARKERS or (key != GAP and TOKENIZER.keys(key) == [key])


def _parse(content: Any, name: str) -> tuple[dict[str, bool], dict[str, str], dict[Gram, int], list[Entry]]:
    if content["foretext_profile"] > FORMAT:
        raise ForetextError(f"{name} was exported by a newer foretext. Upgrade foretext.")
    grams = {}
    for first, second, word, count in content["grams"]:
        if not (type(first) is type(second) is type(word) is str and word and (second or not first)):
            raise ValueError(word)
        if type(count) is not int or not 0 < count < 2**32:
            raise ValueError(count)
        grams[first, second, word] = count
    rules = {
        rule_key(word): allowed is True
        for word, allowed in content["rules"].items()
        if TOKENIZER.is_word(word) and _is_key(word)
    }
    forms = {
        key: form
        for key, form in content["forms"].items()
        if TOKENIZER.tokens(form + " ") == [form] and TOKENIZER.keys(form) == [key]
    }
    return rules, forms, grams, [checked_entry(text, shortcut) for text, shortcut in content.get("entries", [])]
