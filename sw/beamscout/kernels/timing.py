"""The cycle model from which every back end charges time. A test holds it to the RTL's counters.

It assumes that samples and the reader of the results never hold back, and that the FIFO between
the radar kernels does not fill.
"""

from collections import Counter
from collections.abc import Iterable

from beamscout.kernels import spec
from beamscout.kernels.records import SweepCycles

#: Cycles from one cell to the next in a busy ``music``: 26 a Jacobi round, with load and unload.
MUSIC_INTERVAL = 26 * spec.JACOBI_ROUNDS + 18


def beam_cycles(pairs: int, lanes: int = spec.LANES) -> int:
    """Return the cycles that one beam's samples take to arrive."""
    return 2 * pairs * spec.SAMPLES_PER_PULSE // lanes


def music_latency(pairs: int) -> int:
    """Return the cycles from a cell's header to its estimate, in an idle ``music``."""
    load, covariance, search = pairs, 2 * spec.SUBARRAY * pairs, 3 * (spec.GRID + 2)
    return load + covariance + MUSIC_INTERVAL + search + 59


def _detection_cycles(pairs: int, lanes: int) -> int:
    """Return the cycles from a beam's last sample to the first word of its report."""
    rows, pace = spec.CELLS // lanes, max(pairs, lanes)
    return (rows - 1) * pace + pairs + lanes + 39


def sweep_cycles(
    beams: int, pairs: int, cell_beams: Iterable[int], lanes: int = spec.LANES
) -> SweepCycles:
    """Return the cycles of a sweep, given the beam of each cell that it finds."""
    cells = Counter(map(int, cell_beams))
    detection, report = _detection_cycles(pairs, lanes), pairs + 3
    busy = done = 0
    for beam in sorted(cells):
        reported = (beam + 1) * beam_cycles(pairs, lanes) + detection + 1
        first = max(reported + music_latency(pairs), done + MUSIC_INTERVAL)
        last = first + (cells[beam] - 1) * MUSIC_INTERVAL
        busy, done = busy + last - max(reported, done), last
    # After a full report there is no further peak to test, which saves a cycle.
    tail = cells[beams - 1] * report - (cells[beams - 1] == spec.CELLS_PER_BEAM)
    filtered = beams * beam_cycles(pairs, lanes) + detection + tail
    total = max(filtered + 4, done + 1)
    return SweepCycles(filtered, busy + min(total - done, 3), total, 0)


def ucb_cycles(arms: int, parallel: int = spec.PARALLEL) -> int:
    """Return the cycles from start to answer among ``arms`` arms, whether enabled or not."""
    divide = spec.WORDS.reward_bits + 1
    return 3 + divide + -(-arms // parallel) + parallel.bit_length() + 3
