"""Fit the array's two-way pattern to one scatterer's amplitudes over the beams."""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Bools, Floats
from beamscout.phy.array import array_factor

#: Sizes tried when a capture does not state its array's. The likeliest comes first.
SIZES = (32, 2, 4, 6, 8, 10, 12, 16, 20, 24, 28, 40, 48, 56, 64, 96, 128)

#: By how much another size must fit better than the likeliest: about one beam's gross misfit.
_SIZE_EVIDENCE = 3.0

#: How closely a real array is taken to follow the ideal pattern.
_PATTERN_ERROR = 0.1

_GRID = np.linspace(-1, 1, 65, dtype=np.float32)


@dataclass(frozen=True)
class BeamProfile:
    """What each beam saw at one range and Doppler. Each array is (beams,).

    Attributes:
        sines: of the beams' azimuths.
        lit: the beam reported the scatterer.
        amplitude: as measured where lit; elsewhere the most that could have gone unreported.
        error: of the amplitude, from noise and from other scatterers.
        anchor: the beam that saw it best.
    """

    sines: Floats
    lit: Bools
    amplitude: Floats
    error: Floats
    anchor: int


@dataclass(frozen=True)
class PatternFit:
    """The sine of the azimuth, the amplitude on a beam's axis, and the misfit."""

    sine: float
    amplitude: float
    cost: float


def fit_pattern(profile: BeamProfile, elements: int) -> PatternFit:
    """Return the best direction within the anchor's main lobe."""
    reach = 1.9 / elements
    rough = _search(profile, elements, profile.sines[profile.anchor], reach)
    return _search(profile, elements, rough.sine, reach / 32)


def estimate_elements(profile: BeamProfile) -> int:
    """Return the array size that fits best. A faint scatterer cannot tell, and gets 32."""
    centre = profile.sines[profile.anchor]
    costs = [_search(profile, size, centre, 1.9 / size).cost for size in SIZES]
    costs[0] -= _SIZE_EVIDENCE
    return SIZES[int(np.argmin(costs))]


def _search(profile: BeamProfile, elements: int, centre: float, reach: float) -> PatternFit:
    sines = np.float32(centre) + np.float32(reach) * _GRID
    pattern = array_factor(elements, sines[:, None] - profile.sines.astype(np.float32)) ** 2
    at_anchor = np.maximum(pattern[:, profile.anchor], 1e-6)
    on_axis = profile.amplitude[profile.anchor] / at_anchor
    expected = on_axis[:, None] * pattern
    miss = expected - profile.amplitude
    miss = np.where(profile.lit, miss, np.maximum(miss, 0))
    miss /= profile.error + _PATTERN_ERROR * np.maximum(expected, profile.amplitude)
    # Cauchy's loss shrugs off beams that another scatterer lights. Where one lit beam leaves the
    # direction open, the last term picks the weakest scatterer that would do.
    cost = np.log1p(miss**2).sum(axis=1) - 0.5 * np.log(at_anchor)
    best = int(np.argmin(cost))
    return PatternFit(float(sines[best]), float(on_axis[best]), float(cost[best]))
