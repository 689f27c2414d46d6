import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from foretext import ForetextError
from foretext.profile.settings import Settings, change_settings, read_settings, settings_path


def store(content):
    path = Path(settings_path())
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def test_reading_stores_nothing():
    assert read_settings() == Settings(neural=False, languages=("en",))
    assert not Path(settings_path()).parent.exists()


def test_a_change_keeps_the_rest_of_the_file():
    change_settings(neural=True)
    assert read_settings() == Settings(neural=True)
    path = store(b'{"neural": true, "later": 1}')
    change_settings(languages=["de", "en"])
    assert read_settings() == Settings(neural=True, languages=("de", "en"))
    assert json.loads(path.read_bytes())["later"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_is_read(encoding):
    store('{\r\n"neural": true\r\n}'.encode(encoding))
    assert read_settings().neural


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{", "not JSON"),
        (b"\xff", "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"neural": "yes"}', "true or false"),
        (b'{"languages": "de"}', "must be a list"),
        (b'{"languages": []}', "must be a list"),
        (b'{"neural_size": "7B"}', "must be one of"),
        (b'{"declined": "neural"}', "must be a list"),
        (b'{"sites_off": "example.com"}', "must be lists"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(content, cause):
    store(content)
    with pytest.raises(ForetextError, match=f"foretext-settings.json: .*{cause}.*delete it"):
        read_settings()


def test_changes_from_several_threads_are_all_kept():
    changes = {"ghost": False, "keys": "digits", "slots": 3, "size": "huge", "speak": True, "mend": False}
    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(lambda name: change_settings(bar={name: changes[name]}), changes))
    assert read_settings().bar._asdict() == changes
