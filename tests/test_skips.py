import pytest

TESTS = """
import pytest

@pytest.fixture(scope="session")
def program():
    pytest.skip("Install it.")

def test_a_program(program): ...
def test_the_same_program(program): ...
def test_the_real_text(): pytest.skip("FORETEXT_DATA is not set")

@pytest.mark.skipif(True, reason="for another system")
def test_another_system(): ...

@pytest.mark.skipif(False, reason="for another system")
def test_an_extra(): pytest.importorskip("no_such_extra")
"""


@pytest.mark.parametrize(("ci", "outcomes"), [("", {"skipped": 6}), ("true", {"skipped": 2, "failed": 1, "errors": 3})])
def test_in_ci_only_another_system_or_the_real_text_excuses_a_test(pytester, monkeypatch, ci, outcomes):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(test_each=TESTS, test_whole="import pytest; pytest.importorskip('no_such_extra')")
    pytester.runpytest("-p", "tests.skips", "--continue-on-collection-errors").assert_outcomes(**outcomes)
