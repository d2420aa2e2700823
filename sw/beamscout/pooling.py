"""Pool a metric over trials, with its 95% interval. The unit in a metric's key says how."""

import numpy as np
from scipy.special import stdtrit

from beamscout.arraytypes import Floats

_RESAMPLES = 1000


def rms(values: Floats) -> Floats:
    """Return the root mean square along the last axis, NaN if that is empty."""
    # A contiguous row is summed in one order, however many rows there are.
    return np.sqrt(np.square(values, order="C").sum(axis=-1) / (values.shape[-1] or np.nan))


def pool(key: str, values: Floats) -> Floats:
    """Pool a metric over the last axis: errors as RMS, times as medians, the rest as means."""
    if key.endswith("_m"):
        return rms(values)
    return np.median(values, axis=-1) if "_cpi" in key else values.mean(axis=-1)


def interval(key: str, values: Floats, baseline: Floats | None = None) -> list[float]:
    """Return the 95% bootstrap interval of a pooled metric, or of its ratio to a paired one."""
    rng, pooled = np.random.default_rng(0), []
    for _ in range(_RESAMPLES // 100):
        draws = rng.integers(len(values), size=(100, len(values)))
        scale = 1 if baseline is None else pool(key, baseline[draws])
        pooled.append(pool(key, values[draws]) / scale)
    tail = _RESAMPLES // 40
    return np.sort(np.concatenate(pooled))[[tail, -tail - 1]].tolist()


def ratio(key: str, values: Floats, baseline: Floats) -> tuple[float, ...]:
    """Return one pooled metric over another from the same trials, then the ends of its interval."""
    return float(pool(key, values) / pool(key, baseline)), *interval(key, values, baseline)


def student_factor(samples: int) -> float:
    """Return the standard errors from the mean of ``samples`` to either end of its interval."""
    return float(stdtrit(samples - 1, 0.975))


def half_width(trials: Floats) -> Floats:
    """Return half of Student's interval for the mean over the first axis."""
    return student_factor(len(trials)) * np.std(trials, axis=0, ddof=1) / np.sqrt(len(trials))


def finite(value: float) -> float | None:
    """Return None for "never" and for "no such CPIs"."""
    return value if np.isfinite(value) else None
