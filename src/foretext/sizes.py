"""Sizes in bytes, as people write them."""

import re

from foretext.errors import ForetextError


def parse_size(size: int | str) -> int:
    """'17MB' is 17,000,000 bytes and '2GiB' is 2 x 1024^3."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if not match or not float(match[1]):
        raise ForetextError(f"Cannot read the size {size!r}. Write it like 17MB or 2GB.")
    return int(float(match[1]) * (1024 if match[3] else 1000) ** " kmgt".index(match[2] or " "))


def show_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"
