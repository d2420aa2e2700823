"""Scale echoes of any level to what the converter would deliver."""

import math

import numpy as np

from beamscout.arraytypes import Complexes, Floats, Ints
from beamscout.errors import InputError
from beamscout.kernels.spec import WORDS

#: Pulses converted at once: few enough that the work stays in the processor's cache.
_CHUNK = 128


def digitise(samples: Complexes) -> tuple[Ints, int]:
    """Return int16 I and Q, shape (..., 2), and how many of those values were already clipped.

    The mean is removed, the peak goes to full scale, and values are rounded to the top 12 bits.
    """
    samples = np.ascontiguousarray(samples, np.result_type(samples, np.complex64))
    values = samples.view(samples.real.dtype).reshape(-1, 2 * samples.shape[-1])
    parts = [np.s_[first : first + _CHUNK] for first in range(0, len(values), _CHUNK)]
    lows, highs, means = _statistics(values, parts)
    low, high = float(lows.min()), float(highs.max())
    if not np.isfinite([low, high]).all():
        beam, pulse, sample = np.argwhere(~np.isfinite(samples))[0]
        raise InputError(
            f"samples: beam {beam}, pulse {pulse}, sample {sample} is NaN or infinite; "
            "record the sweep again"
        )
    exponent = math.frexp(max(high, -low))[1]
    if abs(exponent) > 64:
        # Sums could overflow, or the step vanish. A power of two changes no digit.
        return digitise(np.ldexp(values, -exponent).view(samples.dtype).reshape(samples.shape))
    rails = sum(
        int(np.count_nonzero(values[:, columns == rail] == rail))
        for columns, rail in ((lows, low), (highs, high))
    )
    peak = float(max((highs - means[0]).max(), (means[0] - lows).max()))
    step = peak / (2 ** (WORDS.sample_bits - 1) - 1) or 1.0
    codes = np.empty(values.shape, np.int16)
    for part in parts:
        centred = values[part] - means[: len(values) - part.start]
        centred /= step
        codes[part] = np.rint(centred, out=centred)
        codes[part] *= 1 << 16 - WORDS.sample_bits
    return codes.reshape(*samples.shape, 2), _piled_up(values, low, high, rails)


def _statistics(values: Floats, parts: list[slice]) -> tuple[Floats, Floats, Floats]:
    """Return each column's least and greatest value, and a chunk that is filled with the mean.

    Each part is read from memory once. NumPy subtracts a whole chunk twice as fast as a row.
    """
    lows, highs = values[0].copy(), values[0].copy()
    totals = np.zeros(values.shape[1])
    # The caller finds NaN and overflow from the extremes.
    with np.errstate(over="ignore", invalid="ignore"):
        for chunk in (values[part] for part in parts):
            np.minimum(lows, chunk.min(axis=0), out=lows)
            np.maximum(highs, chunk.max(axis=0), out=highs)
            totals += chunk.sum(axis=0)
        mean = np.array([totals[::2].mean(), totals[1::2].mean()]) / len(values)
        return lows, highs, np.tile(mean.astype(values.dtype), (_CHUNK, values.shape[1] // 2))


def _piled_up(values: Floats, low: float, high: float, rails: int) -> int:
    """Return ``rails``, the count on the extremes, if they outnumber those just inside.

    No noise tail does so. The file's type says nothing here: a 12-bit converter's rails may lie
    anywhere in it.
    """
    if rails < 8 or low == high:
        return 0
    inside = values[(values > low) & (values < high)]
    # Compare with the next level inward, or the outer hundredth of the span if that is wider.
    band = (high - low) / 100
    upper = min(high - band, inside.max(initial=low))
    lower = max(low + band, inside.min(initial=high))
    near = np.count_nonzero((inside >= upper) | (inside <= lower))
    return int(rails) if rails > near else 0
