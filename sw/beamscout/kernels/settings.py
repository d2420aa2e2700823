"""The radar kernels' settings in physical terms, and the register values that they become."""

import math
from dataclasses import dataclass, fields
from functools import cache, lru_cache

import numpy as np

from beamscout.errors import InputError
from beamscout.kernels import gamma, spec

_RANGES = {
    "false_alarm": (1e-12, 0.5),
    "contrast_db": (-12.0, 12.0),
    "max_frequency": (0.0, 0.5),
    "dynamic_range_db": (1.0, 70.0),
    "walk_cells_per_turn": (0.0, 0.38),
}


@dataclass(frozen=True)
class RadarSettings:
    """How ``matched_filter`` detects and ``music`` counts targets.

    Attributes:
        false_alarm: chance that a beam of pure noise passes the CFAR threshold somewhere.
        contrast_db: how far a peak stands over the quieter of its two sides. This keeps ripples
            on a strong echo's skirt from crowding out weak targets.
        max_frequency: the Doppler search covers this many turns a pair on each side of zero.
        dynamic_range_db: a second target weaker than the first by more is taken for rounding.
        walk_cells_per_turn: cells that a target crosses for each turn of its phase: the sample
            rate over the carrier frequency. That walk ramps a cell's amplitude, which must not
            be taken for a second target. 0 allows for none.
    """

    false_alarm: float = 1e-4
    contrast_db: float = 4.5
    max_frequency: float = 0.5
    dynamic_range_db: float = 48.0
    walk_cells_per_turn: float = 1.76 / 60

    def __post_init__(self) -> None:
        for field in fields(self):
            low, high = _RANGES[field.name]
            value = getattr(self, field.name)
            if not low <= value <= high:
                raise InputError(f"{field.name} is {value}; give a value from {low:g} to {high:g}")


DEFAULTS = RadarSettings()


@dataclass(frozen=True)
class Thresholds:
    """The kernels' threshold registers, as real numbers.

    Attributes:
        threshold: a cell's power exceeds this many noise floors,
        contrast: and this many times the mean of its quieter side.
        span: grid points searched on each side of zero.
        order_threshold: for two targets, the second eigenvalue exceeds this many noise floors,
        eigen_floor: and the first eigenvalue times this
        walk: plus this times the square of the first target's grid index.
    """

    threshold: float
    contrast: float
    span: int
    order_threshold: float
    eigen_floor: float
    walk: float


@cache
def _floor_quantiles(pairs: int) -> np.ndarray:
    """Return equally likely values of the noise floor, over the true mean power of noise."""
    terms, blocks = pairs * spec.FLOOR_BLOCK, spec.CELLS // spec.FLOOR_BLOCK
    chance = (np.arange(256) + 0.5) / 256
    return gamma.inverse_tail(terms, chance ** (1 / blocks)) / terms


def floor_bias(pairs: int) -> float:
    """Return the mean noise floor over the mean power of noise: 0.90 for 10 pairs."""
    return float(_floor_quantiles(pairs).mean())


def _cfar_factor(false_alarm: float, pairs: int) -> float:
    """Return the threshold for a beam's false-alarm chance. Noise power is Gamma(pairs)."""
    low, high = 1.0, 255.0
    for _ in range(24):
        middle = math.sqrt(low * high)
        cell = gamma.tail(pairs, pairs * middle * _floor_quantiles(pairs)).mean()
        low, high = (middle, high) if spec.CELLS * cell > false_alarm else (low, middle)
    return high


@lru_cache
def thresholds(settings: RadarSettings, pairs: int) -> Thresholds:
    """Return the thresholds for ``pairs`` pulse pairs a beam."""
    windows = max(pairs - spec.SUBARRAY + 1, 1)
    # Noise alone puts the second eigenvalue this far over its mean in a few of 100,000 cells.
    noise_eigenvalue = 4.5 + 14 / math.sqrt(windows)
    # A ramp of slope e gives an eigenvalue of e^2 times the variance of a window's indices. A
    # sinc's relative slope stays under 3 a cell for as long as that cell can be the peak.
    slope = 3 * settings.walk_cells_per_turn / spec.GRID
    return Thresholds(
        threshold=_cfar_factor(settings.false_alarm, pairs),
        contrast=10 ** (settings.contrast_db / 10),
        span=math.ceil(settings.max_frequency * spec.GRID),
        order_threshold=noise_eigenvalue * 2 * windows / (pairs * floor_bias(pairs)),
        eigen_floor=10 ** (-settings.dynamic_range_db / 10),
        walk=slope**2 * (spec.SUBARRAY**2 - 1) / 12,
    )


@lru_cache
def register_codes(settings: RadarSettings, pairs: int) -> dict[str, int]:
    """Return ``thresholds`` as the integers that go into the registers of the same names."""
    real = thresholds(settings, pairs)
    formats = {
        "threshold": spec.THRESHOLD,
        "contrast": spec.CONTRAST,
        "order_threshold": spec.ORDER_THRESHOLD,
        "eigen_floor": spec.EIGEN_FLOOR,
        "walk": spec.WALK,
    }
    codes = {name: int(fmt.encode(getattr(real, name))) for name, fmt in formats.items()}
    return {**codes, "span": real.span}
