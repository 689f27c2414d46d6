"""Which letters get typed for which."""

import unicodedata
from functools import cache

_LAYOUTS = (("qwertyuiop", "asdfghjkl", "zxcvbnm"), ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"))
_ALIKE = ("aeiouy", "cks", "sz", "gj", "dt", "fv", "bp", "аоеиыя")  # confused by sound, or by a near layout
_PLAIN = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ß": "s"}
OPTIONAL = frozenset("'\u093c" + "".join(map(chr, range(0x64B, 0x653))))  # also Hindi's nukta and Arabic's vowels


@cache
def beside() -> dict[str, str]:
    """The keys that touch each key. Each row sits a little to the right of the one above."""
    keys = {}
    for rows in _LAYOUTS:
        for above, row, below in zip(("", *rows), rows, (*rows[1:], ""), strict=False):
            for x, key in enumerate(row):
                left = max(x - 1, 0)
                keys[key] = row[left:x] + row[x + 1 : x + 2] + above[x : x + 2] + below[left : x + 1]
    return keys


def alike(letter: str) -> str:
    return "".join(group for group in _ALIKE if letter in group).replace(letter, "")


def unaccented(letter: str) -> str:
    return letter if letter.isascii() else _PLAIN.get(letter) or unicodedata.normalize("NFD", letter)[0]
