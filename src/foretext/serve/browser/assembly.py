"""Put the extension together in a folder that a browser can load: its own files, and the shared client."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from foretext.atomic import replacing
from foretext.serve.client import client_script

SOURCES = Path(__file__).absolute().parent / "extension"
_MANIFEST = "manifest.json"


def manifest() -> dict[str, Any]:
    """The manifest as it is in the sources, where it has no version."""
    return dict(json.loads((SOURCES / _MANIFEST).read_bytes()))


def assemble(folder: Path) -> str:
    """Bring `folder` up to date, and return the extension's version.

    The version is a hash of the files, so that every change to them shows. The manifest is written last: a copy that
    was cut short still has the old version.
    """
    files = {path.name: path.read_bytes() for path in sorted(SOURCES.iterdir()) if path.is_file()}
    files["client.js"] = client_script().encode()
    digest = hashlib.sha256(b"".join(files.values())).digest()
    version = f"2.{int.from_bytes(digest[:2])}.{int.from_bytes(digest[2:4])}"  # Chromium allows 16 bits a part.
    del files[_MANIFEST]
    files[_MANIFEST] = json.dumps(manifest() | {"version": version}, indent=2).encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            with replacing(path) as file:
                file.write(content)
    return version


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
