"""Why a word that the profile lists is not offered."""

from foretext.decode.decoder import Decoder
from foretext.decode.offering import NEVER, SENSITIVE
from foretext.profile import Profile
from foretext.text.blocking import ruling
from foretext.text.tokens import straighten


def why_not(decoder: Decoder, profile: Profile, written: str) -> str:
    key = decoder.key(straighten(written))
    word = decoder.model.reader.word(key)
    if decoder.offering[word] == NEVER:
        if ruling(key, profile.rules()) is False:
            return "You blocked it."
        return "It is offensive, or may be a password or a street. Allow it to have it offered."
    if decoder.offering[word] == SENSITIVE:
        return "It is offered only once its letters leave little doubt. Allow it to have it offered sooner."
    if isinstance(word, int):
        return ""
    if decoder.user is None:
        return "The profile is off."
    if meant := decoder.misspelling_of(written):
        return f"It looks like a misspelling of {meant}. Keep it to have it offered."
    return "" if word in decoder.user.uses else "You have used it once. It is offered after a second use."
