import os
from pathlib import Path

import pytest

DAMAGE = {
    "cut short": lambda data: data[:5000],
    "no header": lambda data: bytes(200) + data[200:],
    "bad pages": lambda data: data[:4096] + b"\xff" * (4 * 4096) + data[5 * 4096 :],
}


@pytest.fixture(params=DAMAGE)
def folder(run, request):
    run("profile", "on")
    run("profile", "learn", "a.txt")
    path = Path(os.environ["FORETEXT_PROFILE"])
    path.write_bytes(DAMAGE[request.param](path.read_bytes()))
    return path.parent


def test_it_can_be_switched_off_and_erased_later(run, folder):
    damaged = (folder / "profile.db").read_bytes()
    assert "`foretext profile off`" in run("predict", "we sail", status=1)
    run("profile", "off")
    assert run("predict", "thank you very").startswith("much")
    assert [path.read_bytes() for path in folder.iterdir()] == [damaged]
    run("profile", "erase", "--yes")
    assert not list(folder.iterdir())


def test_it_can_be_erased(run, folder):
    assert "--yes" in run("profile", "erase", status=1) and list(folder.iterdir())
    run("profile", "erase", "--yes")
    assert not list(folder.iterdir())
    assert "is on" in run("profile", "on")


@pytest.mark.parametrize("action", [("off",), ("erase", "--yes")])
def test_a_file_that_never_was_a_profile_is_left_alone(run, action):
    before = Path("a.txt").read_bytes()
    assert "Check that it is a foretext profile" in run("profile", "--profile", "a.txt", *action, status=1)
    assert Path("a.txt").read_bytes() == before
