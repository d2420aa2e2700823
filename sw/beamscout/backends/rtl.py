"""The ``rtl`` back end: the board's driver, on the Verilated kernels."""

from beamscout.backends.driver import Driver
from beamscout.backends.simulator import Simulator
from beamscout.kernels import spec


def open_rtl(lanes: int = spec.LANES, parallel: int = spec.PARALLEL) -> Driver:
    """Open the kernels, built for ``lanes`` samples and ``parallel`` arms a clock."""
    return Driver("rtl", Simulator(lanes, parallel))
