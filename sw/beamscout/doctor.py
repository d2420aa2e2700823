"""Find out which back ends and extras are usable here, without building anything."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from subprocess import SubprocessError
from typing import Literal

import numpy as np

from beamscout.backends import hls, native
from beamscout.backends.simulator import MIN_VERILATOR, require_verilator
from beamscout.errors import BackendError

#: Linux's interface for loading a bitstream, which only a board has.
FPGA_MANAGER = Path("/sys/class/fpga_manager/fpga0")


@dataclass(frozen=True)
class Finding:
    """The state of one part.

    Attributes:
        status: ``works`` if it ran a job, ``found`` if its needs are here but it did not run,
            ``missing`` if one is not, and ``fails`` if it ran and went wrong.
        next_steps: how to get what is missing, or to try what was found.
    """

    status: Literal["works", "found", "missing", "fails"]
    detail: str
    next_steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Need:
    name: str
    met: Callable[[], object]
    cure: str


def examine() -> dict[str, dict[str, Finding]]:
    """Return ``{"backends": ..., "extras": ...}``, each with a finding for each name."""
    compiler = _Need("a C++ compiler", hls.compiler, "install g++")
    rtl = (
        _Need(
            f"Verilator {MIN_VERILATOR}+", _has_verilator, "conda install conda-forge::verilator"
        ),
        _Need("make", partial(shutil.which, "make", path=native.tool_path()), "install make"),
        compiler,
    )
    pynq = _package("pynq", "board")
    fpga = _Need("an FPGA", FPGA_MANAGER.exists, "run on a ZCU111 that boots PYNQ (docs/board.md)")
    backends = {
        "hls": (compiler, _Need("ap_int.h", hls.amd_headers, _pip("hls"))),
        "rtl": rtl,
        "board": (pynq, fpga),
        "virtual-board": (pynq, *rtl),
    }
    extras = {
        "cluster": (_package("distributed", "cluster"),),
        "trace": (_package("sionna", "trace"),),
        "train": (_package("torch", "train"),),
    }
    trial = "try it with beamscout align street --trials 1 --backend "
    return {
        "backends": {name: _exercise(name) for name in ("float", "fixed")}
        | {name: _look_for(needs, trial + name) for name, needs in backends.items()},
        "extras": {name: _look_for(needs) for name, needs in extras.items()},
    }


def _has_verilator() -> bool:
    require_verilator()
    return True


def _pip(extra: str) -> str:
    return f"pip install 'beamscout[{extra}]'"


def _package(module: str, extra: str) -> _Need:
    return _Need(module, partial(find_spec, module), _pip(extra))


def _look_for(needs: tuple[_Need, ...], *if_found: str) -> Finding:
    lacking = [need for need in needs if not _is_met(need)]
    if lacking:
        names = ", ".join(need.name for need in lacking)
        return Finding("missing", f"needs {names}", tuple(need.cure for need in lacking))
    return Finding("found", ", ".join(need.name for need in needs), if_found)


def _is_met(need: _Need) -> bool:
    try:
        return bool(need.met())
    except (BackendError, OSError, SubprocessError):
        return False


def _exercise(name: str) -> Finding:
    """Run the three kernels in a scene where the radar has one user to find."""
    try:
        from beamscout.align import simulate
        from beamscout.scene.scenario import Scenario

        result = simulate(Scenario(slots=100), ["ucb-isac"], name, trials=1)
        share = result.policies["ucb-isac"].mean.oracle_fraction
    except Exception as error:  # a broken NumPy or SciPy can raise anything
        return Finding("fails", repr(error), ("reinstall beamscout in a fresh environment",))
    if not share > 0.5:
        return Finding("fails", "lost the user of a plain scene", ("report it as a fault",))
    return Finding("works", f"NumPy {np.__version__}")
