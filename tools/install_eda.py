"""Install Verilator, Yosys and a C++ compiler from conda-forge into a folder.

Usage: python tools/install_eda.py PREFIX
"""

import asyncio
import sys
from pathlib import Path

import rattler

PACKAGES = ["verilator >=5.036", "yosys >=0.67", "make"]


async def install(prefix: Path) -> None:
    """Solve and install ``PACKAGES``; conda itself is not needed."""
    records = await rattler.solve(
        ["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).resolve()))
