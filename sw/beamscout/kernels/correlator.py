"""Pulse compression and peak picking.

These steps are exact, so both models of ``matched_filter`` share them and differ only in rounding.
"""

import math

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.kernels import spec
from beamscout.phy import golay

#: Beams correlated at once: few enough that the work stays in the processor's cache.
_CHUNK = 4


def pair_sums(iq: Ints) -> Ints:
    """Correlate each pulse with its own code and sum each pair (the paper's equation 5).

    With A = [U V] and B = [U -V], a pair's sum is U's correlation with the sum of its two pulses
    plus V's with their difference. Running the Golay recursion transposed, from two inputs to one
    output, then takes a third of the additions of filtering each pulse.

    Args:
        iq: (beams, pulses, 1024, 2).

    Returns:
        (beams, pairs, 512, 2), for delays 1 to 512.
    """
    beams, pulses = iq.shape[:2]
    pair = np.arange(pulses // 2)
    b_first = golay.pulse_order(pulses)[::2]
    a, b = (iq[:, 2 * pair + second].astype(np.int32) for second in (b_first, 1 - b_first))
    # Rows are pairs; I and Q stay interleaved, so a delay of one sample is a step of 2.
    minus_sum = np.negative(a + b).reshape(beams * len(pair), -1)
    difference = np.subtract(a, b, out=a).reshape(minus_sum.shape)

    def window(rows: np.ndarray, start: int) -> np.ndarray:
        return rows[:, 2 * (start + 1) : 2 * (start + 128 + spec.CELLS)]

    p = window(minus_sum, 128) - window(difference, 384)  # meets Ga
    q = window(minus_sum, 0) + window(difference, 256)  # meets Gb
    assert math.prod(golay.WEIGHTS_128) == 1, "each stage's weight is factored out below"
    for delay, weight in zip(golay.DELAYS_128[::-1], golay.WEIGHTS_128[::-1], strict=True):
        now, late = np.s_[:, 2 * delay :], np.s_[:, : -2 * delay]
        p, q = p[now] + q[now], p[late] - q[late] if weight > 0 else q[late] - p[late]
    return (p + q).reshape(beams, len(pair), spec.CELLS, 2)


def compress(samples: Ints, drop_before: int, drop_after: int) -> tuple[Ints, Floats]:
    """Correlate a sweep, truncating bits of each sample and rounding off bits of each pair sum.

    Returns:
        (beams, pairs, 512, 2) the pair sums, and (beams, 512) their powers summed over pairs,
        which are exact for sums of up to 24 bits.
    """
    beams, pulses = samples.shape[:2]
    sums = np.empty((beams, pulses // 2, spec.CELLS, 2), np.int32)
    power = np.empty((beams, spec.CELLS))
    for first in range(0, beams, _CHUNK):
        part = np.s_[first : first + _CHUNK]
        exact = pair_sums(samples[part] >> drop_before)
        np.right_shift(exact + (1 << drop_after >> 1), drop_after, out=sums[part])
        squares = np.square(sums[part], dtype=np.float64).sum(axis=1)
        power[part] = squares[..., 0] + squares[..., 1]
    return sums, power


def quietest_block(power: np.ndarray) -> np.ndarray:
    """Return each beam's least sum over a block of cells. Few echoes reach every block."""
    return power.reshape(len(power), -1, spec.FLOOR_BLOCK).sum(axis=2).min(axis=1)


def peaks(power: np.ndarray, limit: np.ndarray) -> tuple[Ints, Ints, np.ndarray]:
    """Find the local maxima over ``limit`` (one a beam). Of equal neighbours the first counts.

    Returns:
        Each peak's beam and index, and the summed power of its quieter side. A side that would
        run past the end of the beam does not count.
    """
    middle = power[:, 1:-1]
    is_peak = (middle > limit[:, None]) & (middle > power[:, :-2]) & (middle >= power[:, 2:])
    beam, index = np.nonzero(is_peak)
    index = index + 1
    offsets = spec.GUARD_CELLS + 1 + np.arange(spec.REFERENCE_CELLS)
    near, far = (
        power[beam[:, None], (index[:, None] + sign * offsets) % spec.CELLS].sum(axis=1)
        for sign in (-1, 1)
    )
    side = np.where(index < offsets[-1], far, near)
    return beam, index, np.where(index + offsets[-1] < spec.CELLS, np.minimum(side, far), side)


def strongest(beam: Ints, index: Ints, power: np.ndarray) -> tuple[Ints, Ints, Bools]:
    """Keep each beam's strongest peaks, the nearer of equals first.

    Returns:
        The kept peaks' beam and index, and whether their beam had more.
    """
    order = np.lexsort((index, -power[beam, index], beam))
    beam, index = beam[order], index[order]
    kept = np.arange(len(beam)) - np.searchsorted(beam, beam) < spec.CELLS_PER_BEAM
    crowded = np.bincount(beam) > spec.CELLS_PER_BEAM
    return beam[kept], index[kept], crowded[beam[kept]]
