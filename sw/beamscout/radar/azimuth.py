"""Fit the array's two-way main lobe to one scatterer's amplitudes over the beams."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from beamscout.arraytypes import Bools, Floats
from beamscout.phy.array import array_factor, sidelobe_envelope, wrap_sine

#: Sizes tried when the expected one fits badly. A tapered array passes for a smaller one.
SIZES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 22, 25, 28, 32, 36, 42, 48, 56, 64, 96, 128)

#: The difference in misfit that decides between two models: about one beam's gross error.
_EVIDENCE = 2.0

#: The two-way amplitude that a real array's sidelobes may add to the ideal ones.
_SIDELOBE_FLOOR = 0.008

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

    @cached_property
    def hill(self) -> Bools:
        """The lit beams that fall away from the anchor. Any others may be another scatterer's."""
        order = np.argsort(wrap_sine(self.sines - self.sines[self.anchor])).tolist()
        place = order.index(self.anchor)
        hill = np.arange(len(order)) == self.anchor
        lit, amplitude, error = self.lit.tolist(), self.amplitude.tolist(), self.error.tolist()
        for side in (order[place:], order[place::-1]):
            for inner, outer in pairwise(side):
                if not lit[outer] or amplitude[outer] - amplitude[inner] > 2 * error[outer]:
                    break
                hill[outer] = True
        return hill


@dataclass(frozen=True)
class PatternFit:
    """The sine of the azimuth, the amplitude on a beam's axis, the array's size, and the misfit."""

    sine: float
    amplitude: float
    elements: int
    cost: float


def two_way_envelope(elements: int, offset: Floats) -> Floats:
    """Return the most of an echo's amplitude that a beam ``offset`` away in sine can see."""
    return sidelobe_envelope(elements, offset) ** 2 + _SIDELOBE_FLOOR


def fit_pattern(profile: BeamProfile, expected_elements: int) -> PatternFit:
    """Return the best direction within the anchor's main lobe, and the size that explains it."""
    centre = profile.sines[profile.anchor]
    fit = _search(profile, expected_elements, centre, 1.9 / expected_elements)
    if fit.cost > _EVIDENCE:
        rivals = (_search(profile, size, centre, 1.9 / size) for size in SIZES)
        rival = min(rivals, key=lambda other: other.cost)
        if rival.cost < fit.cost - _EVIDENCE:
            fit = rival
    # The beams around the first null sharpen the direction, if the array is near enough to ideal.
    sharp = _search(profile, fit.elements, fit.sine, 0.7 / fit.elements, lobe=2.5)
    return sharp if sharp.cost < fit.cost + _EVIDENCE else fit


def _search(
    profile: BeamProfile, elements: int, centre: float, reach: float, lobe: float = 1.6
) -> PatternFit:
    """Try sines within ``reach`` of ``centre``. The ideal pattern holds to ``lobe / elements``."""
    sines = np.float32(centre) + np.float32(reach) * _GRID
    # A beam that is off the hill, and out of every trial's main lobe, costs nothing.
    near = np.abs(wrap_sine(profile.sines - centre)) < reach + lobe / elements + 1e-5
    beams = np.flatnonzero(near | profile.hill)
    amplitude, hill = profile.amplitude[beams], profile.hill[beams]
    offset = sines[:, None] - profile.sines[beams].astype(np.float32)
    pattern = array_factor(elements, offset) ** 2
    at_anchor = np.maximum(pattern[:, beams.searchsorted(profile.anchor)], 1e-6)
    on_axis = profile.amplitude[profile.anchor] / at_anchor
    # Sidelobes differ from array to array, so farther out only the envelope binds.
    main_lobe = np.abs(wrap_sine(offset)) < lobe / elements
    least = on_axis[:, None] * (pattern * main_lobe)
    most = on_axis[:, None] * np.where(main_lobe, pattern, two_way_envelope(elements, offset))
    miss = np.maximum(np.maximum(least - amplitude, (amplitude - most) * hill), 0)
    miss /= profile.error[beams] + _PATTERN_ERROR * np.maximum(least, amplitude)
    # Cauchy's loss shrugs off beams that another scatterer lights. Where one lit beam leaves the
    # direction open, the last term picks the weakest scatterer that would do.
    cost = np.log1p(miss**2).sum(axis=1) - 0.5 * np.log(at_anchor)
    best = int(cost.argmin())
    sine = float(wrap_sine(sines)[best])
    return PatternFit(sine, float(on_axis[best]), elements, float(cost[best]))
