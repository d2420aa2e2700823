"""The cycle model from which every back end charges time. A test holds it to the RTL's counters."""

from collections.abc import Iterable

from beamscout.kernels import spec
from beamscout.kernels.records import SweepCycles


def beam_cycles(pairs: int, lanes: int = spec.LANES) -> int:
    """Return the cycles that one beam's samples take to arrive."""
    return 2 * pairs * spec.SAMPLES_PER_PULSE // lanes


def sweep_cycles(
    beams: int, pairs: int, cell_beams: Iterable[int], lanes: int = spec.LANES
) -> SweepCycles:
    """Return the cycles of a sweep whose cells lie in ``cell_beams``, in rising order."""
    detected = 64 * pairs + 50
    free = busy = done = 0
    for beam in cell_beams:
        arrives = (int(beam) + 1) * beam_cycles(pairs, lanes) + detected
        start = max(arrives, free)
        free = start + 580
        busy += start + 1050 - max(done, arrives)
        done = start + 1050
    filtered = beams * beam_cycles(pairs, lanes) + detected
    return SweepCycles(filtered, busy, max(filtered, done), 0)


def ucb_cycles(arms: int, parallel: int = spec.PARALLEL) -> int:
    """Return the cycles from start to answer of a slot among ``arms`` arms, enabled or not."""
    return 28 + -(-arms // parallel)
