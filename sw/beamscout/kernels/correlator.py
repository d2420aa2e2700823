"""Pulse compression and peak picking.

These steps are exact, so both models of ``matched_filter`` share them and differ only in rounding.
"""

import math
from functools import cache

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.kernels import spec
from beamscout.phy import golay

#: Pulses correlated at once: enough to repay NumPy's calls, and few enough to stay in the cache.
_CHUNK = 256


def pair_sums(iq: Ints, bits: int = 16) -> Ints:
    """Correlate each pulse with its own code and sum each pair (the paper's equation 5).

    With A = [U V] and B = [U -V], a pair's sum is U's correlation with the sum of its two pulses
    plus V's with their difference. Running the Golay recursion transposed, from two inputs to one
    output, then takes a third of the additions of filtering each pulse.

    Args:
        iq: (beams, pulses, 1024, 2) int16.
        bits: that the samples fill. Sums stay in int16, which is quicker, for as long as they fit.

    Returns:
        (beams, pairs, 512, 2) int32, for delays 1 to 512.
    """
    beams, pulses = iq.shape[:2]
    # I and Q stay interleaved, so a delay of one sample is a step of 2.
    rows = iq.reshape(beams, pulses // 2, 2, -1).astype(_holding(bits + 2), copy=False)
    first, second = rows[:, :, 0], rows[:, :, 1]
    # U meets a pulse's samples 1 to 767, and V its samples 257 to 1023.
    minus_sum = first[..., 2:-512] + second[..., 2:-512]
    np.negative(minus_sum, out=minus_sum)
    difference = first[..., 514:] - second[..., 514:]
    difference *= _signs(pulses)
    width = minus_sum.shape[-1] - 256
    p = (minus_sum[..., 256:] - difference[..., 256:]).ravel()  # meets Ga
    q = (minus_sum[..., :width] + difference[..., :width]).ravel()  # meets Gb
    assert math.prod(golay.WEIGHTS_128) == 1, "each stage's weight is factored out below"
    # The pairs lie end to end, so that a stage is two long sums. What spills from one pair into
    # the tail of the one before is never read.
    stages = zip(golay.DELAYS_128[::-1], golay.WEIGHTS_128[::-1], strict=True)
    for grown, (delay, weight) in enumerate(stages, bits + 3):
        if p.dtype != _holding(grown):
            p, q = p.astype(np.int32), q.astype(np.int32)
        total = p + q
        np.subtract(*((p, q) if weight > 0 else (q, p)), out=q)
        p, q = total[2 * delay :], q[: -2 * delay]
    sums = np.empty((beams, pulses // 2, width), np.int32)
    np.add(p, q, out=sums.ravel()[: len(p)], dtype=np.int32)
    return sums.reshape(beams, pulses // 2, -1, 2)[:, :, : spec.CELLS]


@cache
def _signs(pulses: int) -> Ints:
    """Return (pairs, 1): 1 for each pair that sends A first, and -1 for B."""
    return (1 - 2 * golay.pulse_order(pulses)[::2, None]).astype(np.int16)


def _holding(bits: int) -> type[np.signedinteger]:
    return np.int16 if bits <= 16 else np.int32


def compress(samples: Ints, drop_before: int, drop_after: int) -> tuple[Ints, Floats]:
    """Correlate a sweep, truncating bits of each sample and rounding off bits of each pair sum.

    Returns:
        (beams, pairs, 512, 2) the pair sums, and (beams, 512) their powers summed over pairs,
        which are exact for sums of up to 24 bits.
    """
    beams, pulses = samples.shape[:2]
    sums = np.empty((beams, pulses // 2, spec.CELLS, 2), np.int32)
    power = np.empty((beams, 2 * spec.CELLS))
    step = max(1, _CHUNK // pulses)
    # Low bits that a 12-bit converter leaves empty need not be carried through the sums.
    whole = drop_before == drop_after == 0
    empty = 4 if whole and np.bitwise_or.reduce(samples, axis=None) % 16 == 0 else 0
    for first in range(0, beams, step):
        part = np.s_[first : first + step]
        exact = pair_sums(samples[part] >> drop_before + empty, 16 - drop_before - empty)
        if drop_after:
            rounded = np.add(exact, 1 << drop_after - 1, out=sums[part])
            rounded >>= drop_after
        else:
            rounded = np.left_shift(exact, empty, out=sums[part])
        values = rounded.reshape(*rounded.shape[:2], -1).astype(np.float64)
        np.einsum("bpc,bpc->bc", values, values, out=power[part])
    return sums, power[:, ::2] + power[:, 1::2]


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
