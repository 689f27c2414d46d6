"""With CI=true a test may not skip, so that a missing program, extra or model cannot pass unnoticed.

Two kinds of skip stay. A `skipif` mark is for what another operating system lacks, and a reason that names
FORETEXT_DATA is for the real text, which is not in the repository.
"""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _failed_if_skipped((yield), [mark.kwargs.get("reason") for mark in item.iter_markers("skipif")])


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    """A whole file skips as it is collected."""
    return _failed_if_skipped((yield), [])


def _failed_if_skipped(report, marked_reasons):
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if reason not in marked_reasons and "FORETEXT_DATA" not in reason:
            report.outcome, report.longrepr = "failed", f"With CI=true this may not skip: {reason}"
    return report
