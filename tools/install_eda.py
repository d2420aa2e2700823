"""Install Verilator, with its C++ compiler, and Yosys from conda-forge, unless PATH has them.

Usage: python tools/install_eda.py PREFIX
"""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

from beamscout.backends.simulator import MIN_VERILATOR

#: Yosys must be new enough to include ``read_slang``.
MINIMUM = {"verilator": str(MIN_VERILATOR), "yosys": "0.69"}


def is_at_hand(tool: str) -> bool:
    banner = subprocess.check_output([tool, "--version"], text=True) if shutil.which(tool) else ""
    version = re.search(r"\d+\.\d+", banner)
    return bool(version and rattler.Version(version[0]) >= rattler.Version(MINIMUM[tool]))


async def install(packages: list[str], prefix: Path) -> None:
    """Solve and install; conda itself is not needed."""
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(exist_ok=True)
    # An install replaces all that the folder holds, so it is all or nothing.
    if not all(map(is_at_hand, MINIMUM)):
        asyncio.run(install([f"{tool} >={version}" for tool, version in MINIMUM.items()], folder))
