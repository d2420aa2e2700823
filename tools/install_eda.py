"""Install Verilator, with its C++ compiler, and Yosys from conda-forge, unless PATH has them.

Usage: python -m tools.install_eda PREFIX
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

from beamscout.backends.simulator import MIN_VERILATOR
from tools.install_conda import install_and_exit

#: Yosys must include ``read_slang``. ccache spares each bench compiling Verilator's library again.
MINIMUM = {"verilator": str(MIN_VERILATOR), "yosys": "0.69", "ccache": "4"}


def is_at_hand(tool: str, prefix: Path) -> bool:
    """Return whether PATH has a new enough ``tool`` outside ``prefix``."""
    elsewhere = [folder for folder in os.get_exec_path() if Path(folder).resolve().parent != prefix]
    program = shutil.which(tool, path=os.pathsep.join(elsewhere))
    banner = subprocess.check_output([program, "--version"], text=True) if program else ""
    version = re.search(r"\d+\.\d+", banner)
    return bool(version and rattler.Version(version[0]) >= rattler.Version(MINIMUM[tool]))


def main(prefix: Path) -> None:
    wanted = [
        f"{tool} >={least}" for tool, least in MINIMUM.items() if not is_at_hand(tool, prefix)
    ]
    prefix.mkdir(exist_ok=True)
    if wanted:
        install_and_exit(prefix, wanted)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
