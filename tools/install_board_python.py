"""Install the Python of the board's PYNQ image, and uv, from conda-forge.

Usage: python tools/install_board_python.py PREFIX
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(prefix: Path) -> None:
    wanted, machine = ["python 3.10.*", "uv >=0.8"], rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).resolve()))
