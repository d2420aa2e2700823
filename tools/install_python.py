"""Install one version of Python, and uv, from conda-forge.

Usage: python tools/install_python.py VERSION PREFIX
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(version: str, prefix: Path) -> None:
    wanted, machine = [f"python {version}.*", "uv >=0.8"], rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], Path(sys.argv[2]).resolve()))
