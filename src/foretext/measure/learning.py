"""A profile that learns while a text is measured. It is a new one, and never the user's own."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from foretext.predict.predictor import Predictor
from foretext.profile import Profile


@contextmanager
def with_temporary_profile(predictor: Predictor) -> Iterator[Predictor]:
    with (
        TemporaryDirectory(prefix="foretext-") as folder,
        closing(Profile(os.path.join(folder, "profile.db"))) as profile,
    ):
        with profile.database.writing() as connection:
            pass
        # This profile need not survive a crash, and a history would wait for the disk once for each message.
        # SQLite takes the setting only outside a transaction.
        connection.execute("PRAGMA synchronous = OFF")
        yield predictor.replace(profile=profile)
