"""The package declares the terms of the data that it ships."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
NOTICE = (ROOT / "NOTICE").read_text("utf-8")


def test_the_metadata_names_the_terms_of_each_kind_of_data():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    rows = re.findall(r"^  (\S+\.\w+)  +.+?  +([^,\n]+)", NOTICE.partition("SOURCES THAT")[0], re.MULTILINE)
    assert rows and all(list((ROOT / "src/foretext/data").glob(pattern)) for pattern, _ in rows)
    stated = {"MIT", *(terms.replace(" ", "-") for _, terms in rows), *re.findall(r"LicenseRef-[\w-]+", NOTICE)}
    assert set(project["license"].split(" AND ")) == stated
    assert all((ROOT / name).is_file() for name in project["license-files"])
