"""Under pytest-xdist, tests that share a browser or a server go to one worker, which starts it once."""

import pytest


@pytest.hookimpl(tryfirst=True)  # xdist reads the marks in the same hook
def pytest_collection_modifyitems(items):
    """A package's files share fixtures. In any other folder each file has its own."""
    for item in items:
        owner = item.getparent(pytest.Package) or item.getparent(pytest.Module)
        item.add_marker(pytest.mark.xdist_group(owner.nodeid))
