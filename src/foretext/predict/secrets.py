"""Spot passwords, keys, card numbers and addresses, so that they are neither stored nor offered."""

import re

HIDDEN = "00000"  # stands for a secret, and looks like one itself
_EDGES = "\"'“”‘’„«»()[]{}<>.,;:!?…*_-–—"
_SECRET = re.compile(
    r"""
      \d.*\d.*\d                                  # a long number
    | (?=\w*\d)(?=\w*[^\W\d])\w{5}                # letters and digits together, longer than "mp3" or "21st"
    | \d.*[^\w\s'’.,:–—-] | [^\w\s'’.,:–—-].*\d   # digits with symbols
    | \w[!?#$%&*+=@^_|~\\<>{}\[\];]+\w            # symbols between letters
    | ^[$%&*+=^|~\\/]\w | \w[#$%&*+=@^|~\\]$
    | :// | \w\.\w+[./]\w\w                       # a link, a host or a path
    | [a-z][A-Z].*[a-z][A-Z] | [a-z][A-Z]{2,}[a-z]{2}  # random capitals
    | [A-Za-z]{29} | [b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{9} | \w+-\w+-\w*\d
    """,
    re.VERBOSE,
)
_STREETS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|court|ct|place|pl|terrace|close|crescent|way|square"
)
# Secrets of several chunks: what follows "password:", street addresses with their town, and postcodes.
_PASSAGES = rf"""
      (?i:\b(?:pass(?:word|code|phrase|wd|wort)|pwd|pin|secret|token|api[ _-]?key)\s*(?::|=|\bis\b:?))\s*\S+
    | \b\d{{1,5}}[A-Za-z]?,?\ (?:[\w'’.-]{{1,30}}\ ){{1,3}}(?i:{_STREETS})\b\.?(?:,?\ [A-Z][\w'’-]*){{0,4}}
    | \b\d{{1,4}},?\ (?i:rue|avenue|boulevard|calle|via)(?:\ [\w'’-]+){{1,3}}
    | \b\w{{1,30}}(?i:stra(?:ß|ss)e|str\.|weg|gasse|platz|katu)\ \d{{1,4}}\w?
    | \b[A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z][A-Z\d]\b
"""
_CUES = ("pass", "pwd", "pin", "secret", "token", "key", *"0123456789")


def looks_secret(chunk: str) -> bool:
    """Whether a run of text between white space should be kept out."""
    core = chunk.strip(_EDGES)
    return len(core) > 100 or (
        not (core.isalpha() and core[1:].islower() and len(core) < 9) and bool(_SECRET.search(core))
    )


def without_secret_passages(text: str) -> str:
    """Put HIDDEN for each secret of several chunks."""
    if any(map(text.lower().__contains__, _CUES)):
        return re.sub(_PASSAGES, f" {HIDDEN} ", text, flags=re.VERBOSE)
    return text


def without_secrets(line: str) -> list[str]:
    """A line's chunks, with HIDDEN for each secret of any kind."""
    return [HIDDEN if looks_secret(chunk) else chunk for chunk in without_secret_passages(line).split()]
