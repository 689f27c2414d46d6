"""Spot passwords, keys, card numbers and addresses, so that they are neither stored nor offered."""

import re

HIDDEN = "00000"  # stands for a secret, and looks like one itself
_EDGES = "\"'“”‘’„«»()[]{}<>.,;:!?…*_-–—"
# Short mixtures such as "R&D", "C#", "LaTeX" and "HbA1c" are ordinary writing, so most shapes need a least length.
_SECRET = r"""(?x)
      \d.*\d.*\d                                                # a long number
    | (?=\w*\d)(?=\w*[^\W\d])\w{6}                              # letters and digits together
    | \d.*[^\w\s'’.,:–—-] | [^\w\s'’.,:–—-].*\d                 # digits with symbols
    | ^(?=.{5}).*\w[!?#$%&*+=@^_|~\\<>{}\[\];]+\w               # symbols between letters
    | ^[$%&*+=^|~\\/]\w | \w{3}[#$%&*+=@^|~\\]+$
    | :// | \w\.\w+[./]\w\w                                     # a link, a host or a path
    | ^(?=.{7}).*(?:[a-z][A-Z].*[a-z][A-Z]|[a-z][A-Z]{2,}[a-z]{2})   # random capitals
    | [A-Za-z]{33} | [b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{9} | \w-\w+-\w*\d
"""

# A label is a word for a password, wherever it stands. Words with other meanings count only when they announce one.
_LABEL = r"""(?x)
    (?i: pass[ _-]?(?:word|code|phrase|key|wort) | passwd | kennwort | geheimzahl | mots?\ de\ passe | contraseña
       | api[ _-]?key | (?<![^\W_])(?:pwd?|mdp)(?![^\W_])
       | (?<![^\W_])(?:pin|secret|token)(?=(?:\ code|\ number)?(?:[\s"'*_]*[:=]|\ is\b|\ was\b))
    ) | \bPIN\b
"""
_LABEL_CUES = ("pass", "pw", "pin", "secret", "token", "api", "kennw", "geheim", "mdp", "contras")
# A sentence runs on over a line break if the next line starts in lower case, as hard-wrapped text does.
_SENTENCE = r"(?:[^.!?\n]|[.!?](?![\"'”’)]*(?:\s|$))|\n(?=[a-z]))+[.!?]*"
_ANNOUNCES = r"(?i)\w*(?:\W+(?:is|are|was|s|now|ist|est|es))*[^\w.!]*$|.*[:=][\s*_]*$"  # the secret is still to come

_STREETS = "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|crescent|terrace"
_STREETS_OR_WORDS = "drive|dr|court|ct|place|pl|close|way|square"  # these count only after a name with a capital
_NO_STREET_NAME = "the|a|an|to|on|in|at|of|for|from|down|up|along|across|off|and|or|my|your|our|this|that"
_NAME_PART = rf"(?!(?:{_NO_STREET_NAME})\ )[\w'’.-]{{1,30}}\ "
_ADDRESS = rf"""(?x)
    \d(?<!\w\d)(?:
        \d{{0,4}}[A-Za-z]?,?\ (?:{_NAME_PART}){{0,2}}
        (?:{_NAME_PART}(?i:{_STREETS}) | (?=[A-Z]){_NAME_PART}(?i:{_STREETS_OR_WORDS}))\b
        \.?(?:,?\ [A-Z][\w'’-]*){{0,4}}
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
    """Put HIDDEN for each secret of several chunks. This runs on every word, so cheap tests go first."""
    if any(map(text.lower().__contains__, _LABEL_CUES)) and re.search(_LABEL, text):
        text = _without_labelled(text)
    if any(map(text.__contains__, "0123456789")):
        text = re.sub(_ADDRESS, f" {HIDDEN} ", text)
        if re.search(_NUMBER_LAST_CUE, text):
            text = re.sub(_NUMBER_LAST, f" {HIDDEN} ", text)
    return text


def _without_labelled(text: str) -> str:
    """Hide each sentence that holds a label, and if the label only announces its secret, the next line of text."""
    kept, done = [], 0
    for sentence in re.finditer(_SENTENCE, text):
        labels = list(re.finditer(_LABEL, sentence[0]))
        if labels:
            end = sentence.end()
            if re.match(_ANNOUNCES, sentence[0][labels[-1].end() :]):
                end += len(re.compile(r"\s*.*").match(text, end)[0])  # type: ignore[index]
            if end > done:
                kept += [text[done : sentence.start()], f" {HIDDEN} "]
                done = end
    return "".join(kept) + text[done:]


def without_secrets(text: str) -> list[list[str]]:
    """The chunks of each line that has any, with HIDDEN for each secret of any kind."""
    lines = without_secret_passages("\n".join(text.splitlines())).split("\n")
    return [[HIDDEN if looks_secret(chunk) else chunk for chunk in line.split()] for line in lines if line.strip()]


def without_secret_words(text: str) -> str:
    """A text with its layout, and its plain numbers, which are never offered, but HIDDEN for other secrets."""

    def hide(chunk: re.Match[str]) -> str:
        return HIDDEN if looks_secret(chunk[0]) and re.search(r"[^\W\d]{3}", chunk[0]) else chunk[0]

    return re.sub(r"\S+", hide, without_secret_passages(text))
