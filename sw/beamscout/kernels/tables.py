"""The kernels' look-up tables, as integer codes."""

from collections.abc import Callable
from functools import cache

import numpy as np

from beamscout.arraytypes import Floats, Ints
from beamscout.kernels import spec


@cache
def log_mantissa() -> Ints:
    """(32,) log2 of 1.m, at the middle of each bin of m, in steps of ``1 / LOG_STEPS``."""
    bins = 1 << spec.LOG_MANTISSA_BITS
    return np.rint(spec.LOG_STEPS * np.log2(1 + (np.arange(bins) + 0.5) / bins)).astype(np.int64)


@cache
def rotation() -> Ints:
    """(512, 2) cosine and sine of the Jacobi angle, by log2 of ``|a_qq - a_pp| / |a_pq|``.

    The angle is within about 3% of ``tan 2 theta = 2 a_pq / (a_qq - a_pp)``. That only slows
    convergence a little: what must be precise is that the two entries make a rotation.
    """
    ratio = 2.0 ** ((np.arange(spec.ROTATIONS) - spec.ROTATION_ORIGIN) / spec.LOG_STEPS)
    theta = np.arctan2(2, ratio) / 2
    return spec.SINE.encode(np.c_[np.cos(theta), np.sin(theta)])


@cache
def steering() -> Ints:
    """(128, 6) the real steering vector, halved, at frequencies -64/128 to 63/128.

    It holds the cosines, then the sines, of 1/2, 3/2 and 5/2 times the phase step.
    """
    step = 2 * np.pi * np.arange(-spec.GRID // 2, spec.GRID // 2) / spec.GRID
    phase = np.outer(step, np.arange(spec.SUBARRAY // 2) + 0.5)
    return spec.STEERING.encode(np.c_[np.cos(phase), np.sin(phase)] / 2)


def _knots(function: Callable[[Floats], Floats], fmt: spec.Format) -> Ints:
    """Return (512, 2): each knot's value, and the step from it to the next."""
    octave, knot = np.divmod(np.arange((spec.COUNT_BITS << spec.KNOT_BITS) + 1), 2**spec.KNOT_BITS)
    values = fmt.encode(function(2.0**octave * (1 + knot / 2**spec.KNOT_BITS)))
    return np.c_[values[:-1], np.diff(values)]


@cache
def inverse_root() -> Ints:
    """Knots of ``1 / sqrt(n)``."""
    return _knots(lambda n: n**-0.5, spec.INVERSE_ROOT)


@cache
def root_log() -> Ints:
    """Knots of ``sqrt(ln t)``."""
    return _knots(lambda t: np.sqrt(np.log(t)), spec.ROOT_LOG)
