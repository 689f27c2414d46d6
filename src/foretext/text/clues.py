"""What a single chunk of text says about secrets, as bits. `secrets.py` decides from their distances.

The words are those of all four included languages together, since writers mix them. They are matched without capitals
or accents, and so are the parts of "wifi-code" and "DB_PASSWORD".
"""

import re
import unicodedata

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

_EDGES = "\"'“”‘’„«»()[]{}<>.,;:!?…*_-–—"
# Short mixtures such as "R&D", "C#", "LaTeX" and "HbA1c" are ordinary writing, so most shapes need a least length.
_SHAPE = r"""(?x)
      \d.*\d.*\d                                                # a long number
    | (?=\w*\d)(?=\w*[^\W\d])\w{6}                              # letters and digits together
    | \d.*[^\w\s'’.,:–—-] | [^\w\s'’.,:–—-].*\d                 # digits with symbols
    | ^(?=.{5}).*\w[!?#$%&*+=@^_|~\\<>{}\[\];]+\w               # symbols between letters
    | ^[$%&*+=^|~\\/]\w | \w{3}[#$%&*+=@^|~\\]+$
    | :// | \w\.\w+[./]\w\w                                     # a link, a host or a path
    | ^(?=.{7}).*(?:[a-z][A-Z].*[a-z][A-Z]|[a-z][A-Z]{2,}[a-z]{2})   # random capitals
    | [A-Za-z]{33} | [b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{9} | \w-\w+-\w*\d
"""
_PASSWORD = r"""(?x)
      p[a@]?[s$]+[._-]?w[o0a]?e?r?[dt] | p[a@][s$]{2}[_-]?(?:w|code|phrase|key|o?rd)
    | ken+w[o.] | (?:code|kode|losungs|schlussel|zauber|safe|watch)-?wor[dt] | geheim(?:zahl|code|wort|n[ur])
    | (?:zugang|zugriff|anmelde|login)s?-?dat | mots?-?de-?pas | digicode | contra[sc]en | credentials | credencial
    | (?<![a-z])(?:p[./]?s?w[ds]?|pss|m\.?d\.?p|creds|psk|t?otp|cv[cv]|puk|wpa|identifiants)(?![a-z])
"""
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
    FILLER: "the a an to on in at of for from down up along across off and or my your our this that",
}
_DATES = """
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday am pm i januar februar marz mai juni
    juli oktober dezember uhr euro minuten stunden tage tagen wochen monate monaten jahre jahren
"""
_NO_NAMES = frozenset(_DATES.split())
_CLUES: dict[str, int] = {}
for _clue, _words in _WORDS.items():
    _CLUES.update({word: _CLUES.get(word, 0) | _clue for word in _words.split()})
_COMPOUND = r"""(?x) (\w{3,}?) [sn]?
    (code|schlussel|key|pin|kombination|kennung|schloss|zugang|konto|strasse|str|weg|gasse|platz|allee|damm|ufer|katu)
"""


def looks_secret(chunk: str) -> bool:
    core = chunk.strip(_EDGES)
    if len(core) < 9 and core.isalpha() and core[1:] == core[1:].lower():
        return False
    return len(core) > 100 or bool(re.search(_SHAPE, core))


def clues_of(chunk: str) -> int:
    core, folded = chunk.strip(_EDGES + "¿¡"), chunk[:200].casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFKD", folded.replace("’", "'")).encode("ascii", "ignore").decode()
    parts = re.findall("[a-z]+", folded)
    clues = SHAPE * looks_secret(chunk)
    for part in parts:
        clues |= _CLUES.get(part) or _compound(part) or PASSWORD * _is_misspelt_label(part)
    if re.search(_PASSWORD, folded) or re.search(r"\bPIN\b", chunk) or "🔑" in chunk:
        clues |= PASSWORD
    if re.search(r"(?:[:=>]|'s)[*_\"']*$", folded):
        clues |= COLON if parts else IS
    if re.fullmatch(r"(?:#|n[or]?\.?)?(?!19\d\d|20\d\d)\d{1,5}(?:-?[a-z]|[/-]\d\d?)?", folded.strip(_EDGES)):
        clues |= NUMBER
    if re.fullmatch(r"[A-Z]{1,2}\d[A-Z\d]?|\d[A-Z][A-Z\d]", core):
        clues |= POSTCODE
    if core[:1].isupper() and not _NO_NAMES.intersection(parts[:1]):
        clues |= NAME
    return clues | STOP * (len(core) > 3 and chunk.rstrip("\"'”’)")[-1:] in (".", "!", "?"))


def _shortened(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


_SHORTENED_LABELS = set().union(*map(_shortened, ["password", "passwort", "passcode", "kennwort", "contrasena"]))


def _is_misspelt_label(part: str) -> bool:
    """Two words are within a slip of each other if each, less one letter, gives the same."""
    candidate = 7 <= len(part) <= 11 and part[0] in "pkc" and not part.startswith(("passport", "contrast"))
    return candidate and not _SHORTENED_LABELS.isdisjoint(_shortened(part))


def _compound(part: str) -> int:
    """German joins "Türcode", "Zahlenschloss" and "Mühlweg"."""
    found = len(part) > 6 and re.fullmatch(_COMPOUND, part)
    if not found:
        return 0
    first, last = _CLUES.get(found[1], 0), _CLUES[found[2]]
    return last & STREET or (PASSWORD if first & LOCK else HINT)
