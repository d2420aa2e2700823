"""Finds the hardware sources, and compiles them into shared libraries that are kept in a cache."""

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from beamscout.errors import BackendError

_PACKAGE = Path(__file__).parents[1]
#: Holds ``rtl/`` and ``sim/``: a folder of the wheel, or else the checkout.
ROOT = _PACKAGE / "_hardware" if (_PACKAGE / "_hardware").is_dir() else _PACKAGE.parents[1]

BUILD_TIMEOUT_S = 900
#: The file that a build command must leave in its working folder.
LIBRARY = "library.so"


def rtl_sources() -> list[Path]:
    """Return every SystemVerilog file of the kernels, packages first."""
    return sorted(ROOT.glob("rtl/*/*.sv"), key=lambda path: (not path.stem.endswith("_pkg"), path))


def tool_path() -> str:
    """Return ``PATH`` with the tools that ``make setup`` installs in front."""
    return os.pathsep.join([str(ROOT / ".tools" / "bin"), os.environ.get("PATH", "")])


def tool_environment() -> dict[str, str]:
    """Return the environment in which to run those tools."""
    return {**os.environ, "PATH": tool_path()}


def _compile(name: str, sources: Sequence[Path], command: Sequence[str], target: Path) -> None:
    log = target.with_suffix(".log")
    if sys.stderr.isatty():
        print(f"Building the {name} back end, once only...", file=sys.stderr)
    # Sources are copied, since Verilator's makefiles cannot take a path with a space in it.
    with tempfile.TemporaryDirectory() as folder, log.open("w") as output:
        for source in sources:
            shutil.copy(source, folder)
        try:
            subprocess.run(
                command,
                cwd=folder,
                env=tool_environment(),
                stdout=output,
                stderr=subprocess.STDOUT,
                timeout=BUILD_TIMEOUT_S,
                check=True,
            )
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            raise BackendError(f"building the {name} back end failed; see {log}") from error
        Path(shutil.copy(Path(folder, LIBRARY), target.with_suffix(".part"))).replace(target)


def load(
    name: str, sources: Sequence[Path], command: Sequence[str], require: Callable[[], object]
) -> ctypes.CDLL:
    """Load what ``command`` builds from ``sources``, building it unless the cache has it.

    The command runs in a folder that holds the sources side by side. ``require`` is called only
    before a build, to raise if a tool is missing.
    """
    digest = hashlib.sha256(repr((platform.machine(), command)).encode())
    for source in sources:
        digest.update(source.read_bytes())
    target = user_cache_path("beamscout") / f"{name}-{digest.hexdigest()[:16]}.so"
    if not target.exists():
        require()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_suffix(".lock"), timeout=BUILD_TIMEOUT_S):
                if not target.exists():
                    _compile(name, sources, command, target)
        except (OSError, Timeout) as error:
            raise BackendError(f"cannot build the {name} back end: {error}") from error
    return ctypes.CDLL(str(target))
