"""Install packages from conda-forge. conda itself is not needed.

Usage: python tools/install_conda.py PREFIX PACKAGE...    (such as 'python 3.10.*')
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, wanted: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).resolve(), sys.argv[2:]))
