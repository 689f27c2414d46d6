import io
import tracemalloc
import zipfile

import pytest

from foretext.corpus.corpus import Corpus, InputOptions
from foretext.errors import ForetextError


def lines_of(path, **options):
    corpus = Corpus(path, InputOptions(**options))
    return [line for source in corpus.sources for line in corpus.lines(source)]


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def peak_of_refusal(path, message, **options):
    """The most bytes that Python holds until a file is refused under a limit of 1 MB."""
    tracemalloc.start()
    try:
        with pytest.raises(ForetextError, match=message):
            list(Corpus(path, InputOptions(**options), 1_000_000).all_passages())
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
