"""What a single chunk of text says about secrets, as bits. `secrets.py` decides from their distances.

The words are those of all four included languages together, since writers mix them. They are matched without capitals
or accents, and so are the parts of "wifi-code" and "DB_PASSWORD".
"""

import re
import unicodedata
from functools import reduce
from operator import or_
from typing import TypeVar

from foretext.arrays import Array

Bits = TypeVar("Bits", int, Array)

SHAPE = 1  # it looks like a secret itself
PASSWORD = 2  # a word for a password
KEY, LOCK = 4, 8  # what opens something, and what is opened; the two together are a word for a password
HINT = 16  # a key or a lock that may introduce a secret even on its own
IS = 32  # a form of "to be", or a sign that stands for one
COLON = 64  # it ends in such a sign
NUMBER = 128  # it could be a house number
NAME = 256  # it has a capital, and is no date
STREET = 512  # a kind of street
STOP = 1024  # it ends a sentence
POSTCODE = 2048  # half of a British or Canadian one
FILLER = 4096  # an article or a preposition, which is no street's name
TITLE = 16384  # a person's name follows
_DATE = 8192  # of a word alone

_EDGES = "\"'“”‘’„«»()[]{}<>.,;:!?…*_-–—"
# These patterns may name kinds of character and marks, but no one letter or digit: see `outline_clues`.
# Short mixtures such as "R&D", "C#", "LaTeX" and "HbA1c" are ordinary writing, so most shapes need a least length.
_SHAPE = r"""(?x)
      \d.*\d.*\d                                                # a long number
    | (?=\w*\d)(?=\w*[^\W\d])\w{6}                              # letters and digits together
    | \d.*[^\w\s'’.,:–—-] | [^\w\s'’.,:–—-].*\d                 # digits with symbols
    | ^(?=.{5}).*\w[!?#$%&*+=@^_|~\\<>{}\[\];]+\w               # symbols between letters
    | ^[$%&*+=^|~\\/]\w | \w{3}[#$%&*+=@^|~\\]+$
    | :// | \w\.\w+[./]\w\w                                     # a link, a host or a path
    | ^(?=.{7}).*(?:[a-z][A-Z].*[a-z][A-Z]|[a-z][A-Z]{2,}[a-z]{2})   # random capitals
    | [A-Za-z]{33} | \w-\w+-\w*\d
"""
_SHAPES, _WORD = re.compile(_SHAPE), re.compile("[a-z]+")
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]?|\d[A-Z][A-Z\d]")
# Python finds a pattern fastest if each of its alternatives starts with a plain letter, so these are kept apart.
_PASSWORDS = [
    r"p(?:[a@]?[s$]+[._-]?w[o0a]?e?r?[dt]|[a@][s$]{2}[_-]?(?:w|code|phrase|key|o?rd))",
    r"co(?:de-?wor[dt]|ntra[sc]en)",
    r"creden(?:tials|cial)",
    r"ken+w[o.]|kode-?wor[dt]|geheim(?:zahl|code|wort|n[ur])|mots?-?de-?pas|digicode",
    r"(?:losungs|schlussel|zauber|safe|watch)-?wor[dt]",
    r"(?:zugang|zugriff|anmelde|login)s?-?dat",
    r"[^a-z](?:p[./-]?s?w(?:or)?[ds]?|pss|m\.?d\.?p|creds|psk|totp|otp|cv[cv]|puk|wpa|identifiants)(?![a-z])",
]
_KEYS = """
    key keys code codes pin pins pass token tokens combination combo secret secrets schlussel kombination kennung
    parole losung clave claves codigo codigos llave combinacion secreto secreta nip cle cles clef jeton combinaison
    secrete identifiant
"""
_LOCKS = """
    wifi fi wlan ssid router hotspot login logins logon signin username account unlock lock padlock lockbox keypad
    keysafe alarm vault vpn ssh api admin fa konto zugang anmeldung anmelden einloggen benutzername benutzer
    entsperren tresor schloss cuenta usuario acceso sesion candado alarma desbloquear desbloqueo compte acces
    connexion connecter utilisateur cadenas alarme coffre deverrouiller livebox freebox
"""
# What people do with a secret, and short forms that are other words too
_USES = """
    open opens opening protected encrypted decrypt locked unlocks enter prompt prompted prompts authenticate
    authentication offnen offnet geschutzt verschlusselt entschlusseln gesperrt eingeben eintippen abfrage einwahl
    anmeldest einloggst abrir abrirlo abrirla abre protegido protegida cifrado cifrada bloqueado introduce introduzca
    teclea teclear contra contr sena ouvrir ouvre protege protegee chiffre chiffree verrouille saisir saisis saisissez
    taper tape tapez sesame debloquer debloque tippen tippe tastenfeld clabe klave llabe unblock
"""
_WORDS = {
    HINT: _USES,
    KEY | HINT: _KEYS,
    LOCK | HINT: _LOCKS,
    KEY: "word words phrase answer wort antwort palabra frase respuesta paso passe pase reponse",
    LOCK: """secret security magic memorable recovery seed backup master access entry door gate garage safe network
        wireless internet guest phone laptop card bank verification activation licence license sign log logging signing
        kenn sicherheit geheim geheime geheimes tur haustur tor handy karte netzwerk zutritt bestatigung
        freischalt entsperr phrase computer tablet ipad pc server rechner ordenador computador computadora celular
        ordi ordinateur tel tablette
        seguridad secreta puerta portal red tarjeta movil caja verificacion entrar frase mot mots securite secrete porte
        portail entree reseau carte portable""",
    IS: "is are was now remains ist sind war lautet heisst es son era sera est sont etait reste",
    STREET: """street st road rd avenue ave lane ln boulevard blvd crescent terrace drive dr court ct place pl close way
        square gardens grove mews row hill park walk highway parade strasse str weg gasse platz allee ring damm ufer
        calle avenida avda plaza paseo camino carretera ronda travesia carrera via rue av bd impasse chemin route quai
        cours ruelle faubourg katu""",
    TITLE: "mr mrs ms dr prof dear hi hello from herr frau hallo liebe lieber sr sra hola mme monsieur madame bonjour",
    FILLER: "the a an to on in at of for from down up along across off and or my your our this that",
}
_DATES = """
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday am pm i januar februar marz mai juni
    juli oktober dezember uhr euro minuten stunden tage tagen wochen monate monaten jahre jahren
"""
_CLUES: dict[str, int] = {}
for _clue, _words in _WORDS.items():
    _CLUES.update({word: _CLUES.get(word, 0) | _clue for word in _words.split()})
_CLUES.update({word: _CLUES.get(word, 0) | _DATE for word in _DATES.split()})
_KEY_ENDINGS = ("code", "schlussel", "key", "pin", "kombination", "kennung", "schloss", "zugang", "konto")
_ENDINGS = (*_KEY_ENDINGS, "strasse", "str", "weg", "gasse", "platz", "allee", "damm", "ufer", "katu")
_COMPOUND = re.compile(rf"(\w{{3,}}?)[sn]?({'|'.join(_ENDINGS)})")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]" * 9)
_EDGE = f"[{re.escape(_EDGES)}]*+"
_NUMBER = rf"\n{_EDGE}(?:#|n[or]?\.?)?(?!19\d\d|20\d\d)\d{{1,5}}(?:-?[a-z]|[/-]\d\d?)?{_EDGE}(?=\n)"
# These are searched for with a newline on each side of a chunk, so they can also be run over many chunks at once.
IN_WRITTEN = [(re.compile(r"PIN\b(?<=\bPIN)"), PASSWORD), (re.compile("🔑"), PASSWORD), (_CONSONANTS, SHAPE)]
IN_FOLDED = [
    *((re.compile(each), PASSWORD) for each in _PASSWORDS),
    (re.compile(r"'s[*_\"']*(?=\n)"), COLON),
    (re.compile(_NUMBER), NUMBER),
]


def looks_secret(chunk: str) -> bool:
    return _has_shape(chunk) or (len(chunk) > 8 and bool(_CONSONANTS.search(chunk)))


def clues_of(chunk: str) -> int:
    line = f"\n{chunk}\n"
    folded, clues = fold(line), outline_clues(chunk)
    for searched, patterns in ((line, IN_WRITTEN), (folded, IN_FOLDED)):
        for pattern, bits in patterns:
            if pattern.search(searched):
                clues |= bits
    words = [*map(word_clues, _WORD.findall(folded)), 0]
    return combined(clues, reduce(or_, words), words[0])


def combined(clues: Bits, of_words: Bits, of_first_word: Bits) -> Bits:
    """A chunk's own clues with those of its words. A date's capital makes no name."""
    wrong = (of_words & _DATE) | (clues & NAME) * ((of_first_word & _DATE) // _DATE)
    result: Bits = (clues | of_words) ^ wrong
    return result


def fold(text: str) -> str:
    """Without capitals, accents, or anything else that is not ASCII."""
    text = text.casefold()
    if text.isascii():
        return text
    return unicodedata.normalize("NFKD", text.replace("’", "'")).encode("ascii", "ignore").decode()


def word_clues(word: str) -> int:
    """For a run of folded letters."""
    if word in _CLUES:
        return _CLUES[word]
    if len(word) <= 6:
        return 0
    if word.endswith(_ENDINGS) and (found := _COMPOUND.fullmatch(word)):  # German joins "Türcode" and "Mühlweg".
        first, last = _CLUES.get(found[1], 0), _CLUES[found[2]]
        return last & STREET or (PASSWORD if first & LOCK else HINT)
    return PASSWORD if word[0] in "pkc" and _is_misspelt_label(word) else 0


def _shortened(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


_SHORTENED_LABELS = set().union(*map(_shortened, ["password", "passwort", "passcode", "kennwort", "contrasena"]))
_LABEL_STARTS = {label[:3] for label in _SHORTENED_LABELS}


def _is_misspelt_label(word: str) -> bool:
    """Two words are within a slip of each other if each, less one letter, gives the same."""
    if len(word) > 11 or _LABEL_STARTS.isdisjoint((word[:3], word[1:4], word[0] + word[2:4], word[:2] + word[3])):
        return False  # This spares most words the full test.
    return not word.startswith(("passport", "contrast")) and not _SHORTENED_LABELS.isdisjoint(_shortened(word))


def outline_clues(chunk: str) -> int:
    """The clues that do not depend on which letters or digits a chunk has: they are the same for its `outline`."""
    core, folded = chunk.strip(_EDGES + "¿¡"), fold(chunk)
    clues = SHAPE * _has_shape(chunk) | NAME * core[:1].isupper()
    if folded.rstrip("*_\"'").endswith((":", "=", ">")):
        clues |= COLON if _WORD.search(folded) else IS
    if _POSTCODE.fullmatch(core):
        clues |= POSTCODE
    return clues | STOP * (len(core) > 3 and chunk.rstrip("\"'”’)")[-1:] in (".", "!", "?"))


def outline(text: str) -> str:
    """With one character for all of a kind: "Dec-24!" and "Jan-31!" are both "Aaa-00!"."""
    return text.translate(_StandIns())


class _StandIns(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = _STAND_INS.get(_kind(character), character)
        return self[code]


def _kind(character: str) -> tuple[object, ...]:
    folded = fold(character)
    cased = (character.isupper(), character == character.lower())
    return unicodedata.category(character), character.isascii(), cased, folded.isalnum() or folded, folded.isalpha()


_STAND_INS = {_kind(each): each for each in "aA0éÉжЖ字😀"}


def _has_shape(chunk: str) -> bool:
    core = chunk.strip(_EDGES)
    if len(core) < 33 and core.isalpha() and core[1:] == core[1:].lower():
        return False
    return len(core) > 100 or bool(_SHAPES.search(core))
