"""Scale echoes of any level to what the converter would deliver."""

import numpy as np

from beamscout.arraytypes import Complexes, Floats, Ints
from beamscout.errors import InputError
from beamscout.kernels.spec import WORDS


def digitise(samples: Complexes) -> tuple[Ints, int]:
    """Return int16 I and Q, shape (..., 2), and how many of those values were already clipped.

    The mean is removed, the peak goes to full scale, and values are rounded to the top 12 bits.
    """
    samples = np.ascontiguousarray(samples, np.result_type(samples, np.complex64))
    values = samples.view(samples.real.dtype)
    low, high = float(values.min()), float(values.max())
    if not np.isfinite([low, high]).all():
        beam, pulse, sample = np.argwhere(~np.isfinite(samples))[0]
        raise InputError(
            f"samples: beam {beam}, pulse {pulse}, sample {sample} is NaN or infinite; "
            "record the sweep again"
        )
    clipped = _piled_up(values, low, high)
    values = (samples - samples.mean()).view(values.dtype)
    peak = float(max(values.max(), -values.min()))
    if peak > 0:
        values /= peak / (2 ** (WORDS.sample_bits - 1) - 1)
    codes = np.rint(values, out=values).astype(np.int16)
    codes <<= 16 - WORDS.sample_bits
    return codes.reshape(*samples.shape, 2), clipped


def _piled_up(values: Floats, low: float, high: float) -> int:
    """Count values on the extremes, if they outnumber those just inside as no noise tail does.

    The file's type says nothing here: a 12-bit converter's rails may lie anywhere in it.
    """
    rails = np.count_nonzero(values == high) + np.count_nonzero(values == low)
    if rails < 8 or low == high:
        return 0
    inside = values[(values > low) & (values < high)]
    # Compare with the next level inward, or the outer hundredth of the span if that is wider.
    band = (high - low) / 100
    upper = min(high - band, inside.max(initial=low))
    lower = max(low + band, inside.min(initial=high))
    near = np.count_nonzero((inside >= upper) | (inside <= lower))
    return int(rails) if rails > near else 0
