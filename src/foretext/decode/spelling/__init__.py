"""Corrections: words that the letters typed do not start, but may have been meant for."""

from foretext.decode.spelling.speller import Speller

__all__ = ["Speller"]
