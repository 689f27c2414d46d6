"""What the README's first command installs."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
PRETRAINED = {"huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers"}


@pytest.mark.parametrize(
    ("system", "release", "python", "left_out"),
    [
        ("linux", "6.1.0-21.1-amd64", "3.14", set()),
        ("win32", "2022Server", "3.11", set()),
        ("darwin", "23.0.0", "3.14", set()),
        ("darwin", "22.1.0", "3.13", set()),
        ("darwin", "22.6.0", "3.14", {"onnxruntime"}),
        ("darwin", "21.6.0", "3.11", {"onnx", "onnxruntime"}),
    ],
)
def test_the_pretrained_models_packages_come_wherever_they_have_wheels(system, release, python, left_out):
    environment = {"sys_platform": system, "platform_release": release, "python_version": python}
    requirements = map(Requirement, PROJECT["dependencies"])
    wanted = [each for each in requirements if not each.marker or each.marker.evaluate(environment)]
    assert PRETRAINED - {each.name.replace("-", "_") for each in wanted} == left_out


def test_a_first_query_and_its_invitations_import_none_of_those_packages():
    program = """
import sys, foretext
import foretext.serve.app, foretext.serve.browser.host, foretext.serve.lsp.server
from foretext.cli import main
from foretext.profile.settings import Overrides, Settings
from foretext.serve.writer.shared import Shared

shared = Shared(foretext.load(), None, Overrides())
assert shared.default.first.edits("I want to gp", "")
shared.invitations(Settings()), shared.neural.status(Settings())
main(["suggest", "I want to gp"])
print("imported:", *sorted(sys.modules.keys() & sys.argv))
"""
    done = subprocess.run([sys.executable, "-c", program, *PRETRAINED], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "imported:"
