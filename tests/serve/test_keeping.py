"""What becomes of a word that the writer keeps."""

import pytest

from foretext.profile.settings import Overrides
from foretext.serve.writer.session import WriterSession
from foretext.serve.writer.shared import Shared

TEXT = "I stayed at home becuase it rained."


@pytest.fixture
def start(english, tmp_path):
    """Each call stands for a new process."""
    return lambda: WriterSession(Shared(english, str(tmp_path / "profile.db"), Overrides()), owner=True)


@pytest.mark.parametrize(
    ("state", "learning", "stored"),
    [("on", True, True), ("on", False, False), ("paused", True, False), ("off", True, False)],
)
def test_a_spelling_is_stored_only_while_the_profile_may_learn(start, tmp_path, state, learning, stored):
    writer = start()
    writer.profile.switch(state)
    assert writer.check(TEXT)
    assert writer.keep("becuase", "I stayed at home ", learning=learning) == stored
    assert not writer.check(TEXT) and not writer.check("Becuase it rained, I stayed at home.")
    assert WriterSession(writer.shared, owner=False).check(TEXT)
    assert bool(start().check(TEXT)) != stored
    assert any(b"becuase" in file.read_bytes() for file in tmp_path.glob("profile.db*")) == stored


def test_a_real_word_is_kept_only_after_the_same_word(start):
    writer, kept, other = start(), "They lost there homes in the flood.", "They love there children very much."
    writer.profile.switch("on")
    assert writer.check(kept) and not writer.keep("there", "They lost ")
    assert not writer.check(kept) and writer.check(other)
    writer.profile.erase()
    assert writer.check(kept)


def test_a_check_does_not_collect_garbage_when_there_is_no_neural_model_to_free(start, monkeypatch):
    writer = start()
    monkeypatch.setattr(writer.shared, "free_neural", lambda: pytest.fail("A full collection holds up every thread."))
    assert writer.check(TEXT)
