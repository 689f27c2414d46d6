"""Spot passwords, keys, card numbers and addresses, so that they are neither stored nor offered."""

import re

HIDDEN = "00000"  # stands for a secret, and looks like one itself
_EDGES = "\"'“”‘’„«»()[]{}<>.,;:!?…*_-–—"
_SECRET = r"""(?x)
      \d.*\d.*\d                                        # a long number
    | (?=\w*\d)(?=\w*[^\W\d])\w{5}                      # letters and digits together, longer than "mp3" or "21st"
    | \d.*[^\w\s'’.,:–—-] | [^\w\s'’.,:–—-].*\d         # digits with symbols
    | \w[!?#$%&*+=@^_|~\\<>{}\[\];]+\w                  # symbols between letters
    | ^[$%&*+=^|~\\/]\w | \w[#$%&*+=@^|~\\]$
    | :// | \w\.\w+[./]\w\w                             # a link, a host or a path
    | [a-z][A-Z].*[a-z][A-Z] | [a-z][A-Z]{2,}[a-z]{2}   # random capitals
    | [A-Za-z]{33} | [b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{9} | \w-\w+-\w*\d
"""
_STREETS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|court|ct|place|pl|terrace|close|crescent|way|square"
)
# Secrets of several chunks: what follows "password:", street addresses with their town, and postcodes
_LABELLED = r"(?i)\b(?:pass(?:word|code|phrase|wd|wort)|pwd|pin|secret|token|api[ _-]?key) *(?::|=|\bis\b:?) *\S+"
_LABELS = ("pass", "pwd", "pin", "secret", "token", "api")
_ADDRESS = rf"""(?x)
    \d(?<!\w\d)(?:
        \d{{0,4}}[A-Za-z]?,?\ (?:[\w'’.-]{{1,30}}\ ){{1,3}}(?i:{_STREETS})\b\.?(?:,?\ [A-Z][\w'’-]*){{0,4}}
      | \d{{0,3}},?\ (?i:rue|avenue|boulevard|calle|via)(?:\ [\w'’-]+){{1,3}}
    )
"""
_NUMBER_LAST = (
    r"\b\w{1,30}(?i:stra(?:ß|ss)e|str\.|weg|gasse|platz|katu) \d{1,4}\w?|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]\b"
)
_NUMBER_LAST_CUE = r"\d(?:(?<=[eg.zu] \d)(?:(?<=[sß]e \d)|(?<=(?:eg|r\.|tz|tu) \d))|(?<=[A-Z]\d))"


def looks_secret(chunk: str) -> bool:
    """Whether a run of text between white space should be kept out."""
    core = chunk.strip(_EDGES)
    if len(core) < 9 and core.isalpha() and core[1:] == core[1:].lower():
        return False
    return len(core) > 100 or bool(re.search(_SECRET, core))


def without_secret_passages(text: str) -> str:
    """Put HIDDEN for each secret of several chunks. This runs on every key, so cheap tests go first."""
    if any(map(text.lower().__contains__, _LABELS)):
        text = re.sub(_LABELLED, f" {HIDDEN} ", text)
    if any(map(text.__contains__, "0123456789")):
        text = re.sub(_ADDRESS, f" {HIDDEN} ", text)
        if re.search(_NUMBER_LAST_CUE, text):
            text = re.sub(_NUMBER_LAST, f" {HIDDEN} ", text)
    return text


def without_secrets(line: str) -> list[str]:
    """A line's chunks, with HIDDEN for each secret of any kind."""
    return [HIDDEN if looks_secret(chunk) else chunk for chunk in without_secret_passages(line).split()]


def without_secret_words(text: str) -> str:
    """A text with its layout, and its plain numbers, which are never offered, but HIDDEN for other secrets."""

    def hide(chunk: re.Match[str]) -> str:
        return HIDDEN if looks_secret(chunk[0]) and re.search(r"[^\W\d]{3}", chunk[0]) else chunk[0]

    return re.sub(r"\S+", hide, without_secret_passages(text))
