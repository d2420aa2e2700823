"""What the ``generate_*`` scripts share."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from beamscout.kernels import registers

ROOT = Path(__file__).parents[1]
BANNER = "Generated from beamscout.kernels by `make generate`. Do not edit."
#: Offsets in bytes of the registers that every kernel has, and has in the same place.
COMMON_OFFSETS = {each.name: registers.UCB.offsets[each.name] for each in registers.COMMON}


def rows(literals: Iterable[str], per_line: int) -> str:
    """Return an array's items as indented lines, to go between its braces."""
    items = list(literals)
    lines = [", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line)]
    return "\n    " + ",\n    ".join(lines) + "\n"


def write(files: Mapping[Path, str]) -> None:
    for path, text in files.items():
        path.write_text(text)
