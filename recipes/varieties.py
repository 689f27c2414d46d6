"""List the English words that are spelt in two ways, and where each spelling is out of place.

    python -m recipes.varieties

SCOWL (Debian's `scowl`) has a word list for each variety, but does not say which spellings are the same word. So a
spelling that one variety lacks is paired with the one that it has, if the usual differences turn one into the other.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import foretext
from foretext.text.language import DATA
from foretext.text.varieties import AMERICAN, BRITISH, CANADIAN, OXFORD
from recipes.lexicon import SCOWL, STANDARD

# Each variety's own list, and the start of the names of its lists of rarer spellings. Canada's own such lists hold
# nearly every American spelling, so by them no text would tell a Canadian from an American.
_LISTS = {
    AMERICAN: ("american", "variant"),
    BRITISH: ("british", "british_variant"),
    OXFORD: ("british_z", "british_variant"),
    CANADIAN: ("canadian", "british_variant"),
}
# American letters and British ones, commonest first. A $ is the word's end.
_DIFFERENCES = re.findall(
    r"(\S+)/(\S+)",
    """iz/is yz/ys or/our er/re ered/red ering/ring l/ll ll/l e/ae e/oe og/ogue oged/ogued oging/oguing ns/nc tic/tis
    am/amme ck/que ay/ey ol/oul gm/gem gi/gei ab/eab sk/sc lf/lph low/lough aft/aught aught/ought oz/os ir/yr aj/yj
    us/ous om/um cur/ker ry/rey ries/reys num/nium air/aero lty/lity lties/lities tif/tef lry/llery eme$/aem$ ver/vr
    ette/et ned$/nt$ med$/mt$ led$/t$ led$/lt$""",
)
_HEADER = """\
# A spelling, the other spelling of the same word, and the varieties that use that other one: American, British, Oxford
# (British with -ize) and Canadian. A small letter means that the variety has the first as well, though less often.
# recipes/varieties.py writes this file from SCOWL.
"""


def _listed(*names: str) -> set[str]:
    paths = [path for name in names for path in SCOWL.glob(f"{name}-words.*") if int(path.suffix[1:]) <= STANDARD]
    return {word for path in paths for word in path.read_text(encoding="utf-8").split()}


def _respellings(word: str) -> Iterator[str]:
    """What one difference makes of a word, in either direction."""
    word += "$"
    for pair in _DIFFERENCES:
        for old, new in (pair, pair[::-1]):
            for found in re.finditer(f"(?={re.escape(old)})", word):
                yield (word[: found.start()] + new + word[found.start() + len(old) :]).rstrip("$")


def rows(known: set[str]) -> Iterator[tuple[str, str, str]]:
    shared = _listed("english") & known
    own = {variety: (_listed(name) & known) - shared for variety, (name, _) in _LISTS.items()}
    rarer = {variety: _listed(f"{name}_[12]") for variety, (_, name) in _LISTS.items()}
    marked = set[str]().union(*own.values())
    for word in sorted(marked):
        once = list(_respellings(word))
        twice = [each for first in once for each in _respellings(first)]
        lacking = [variety for variety in _LISTS if word not in own[variety]]
        theirs = set[str]().union(*(own[variety] for variety in lacking))
        # A word that all varieties share may be the other spelling too: "check" for "cheque".
        others = [each for each in once + twice if each in theirs] or [each for each in once if each in shared]
        if others:
            using = [variety for variety in lacking if others[0] in shared or others[0] in own[variety]]
            yield word, others[0], "".join(each.lower() if word in rarer[each] else each for each in using)


def main() -> None:
    known = set(foretext.load().model.vocabulary.keys())
    lines = [" ".join(row) + "\n" for row in rows(known) if row[2]]
    Path(DATA, "languages", "en", "varieties.txt").write_bytes((_HEADER + "".join(lines)).encode())


if __name__ == "__main__":
    main()
