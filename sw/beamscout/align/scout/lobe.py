"""What ``scout`` assumes of a beam's shape, and of how a path moves and fades."""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Floats


@dataclass(frozen=True)
class Model:
    """A track's prior, and its thresholds.

    Attributes:
        turn: the deviation of the azimuth's rate at first, in rad/s.
        swerve: of that rate's change in a second.
        fade_db: of the change in a second of the path's gain, beyond what range explains.
        width: of the logarithm of the lobe's width at first.
        width_drift: of its change in a second.
        ripple_db: of a beam's gain from the ideal main lobe.
        optimism: deviations that are added to a beam's forecast.
        longest_run: the most values that the filter takes as one.
        miss_db: a sudden fall by this much means that the path is lost.
        detour_db: the search for it stops at a path that is at most this much weaker.
        better_db: another path must be this much stronger to be taken up.
        doubt_db: after a slow fall by this much, other beams are tried.
        doubt_beams: how many, the nearest first.
        patrol_s: even if nothing seems amiss, look for a better path this often.
    """

    turn: float = 0.4
    swerve: float = 0.02
    fade_db: float = 0.35
    width: float = 0.0
    width_drift: float = 0.0
    ripple_db: float = 0.2
    optimism: float = 1.5
    longest_run: int = 32
    miss_db: float = 8.0
    detour_db: float = 16.0
    better_db: float = 2.0
    doubt_db: float = 7.0
    doubt_beams: int = 6
    patrol_s: float = 5.0


#: For an array whose size and beam angles are known.
SURVEYED = Model()

#: For measured powers, of which only the beams' order is known.
UNSURVEYED = Model(
    turn=0.15,
    swerve=0.1,
    fade_db=2.5,
    width=0.6,
    width_drift=0.1,
    ripple_db=0.3,
    longest_run=8,
    miss_db=3.5,
    detour_db=1.0,
    better_db=0.8,
    doubt_db=5.0,
    doubt_beams=16,
    patrol_s=0.5,
)

#: The guess there at the distance from a lobe's axis to its null, as a share of the codebook.
_LOBE_SHARE = 0.09


@dataclass(frozen=True)
class Beams:
    """The codebook.

    Attributes:
        sines: (beams,) rising.
        sharpness: one over the distance, in sine, from a beam's axis to its first null.
        surveyed: whether those are known, or guesses.
    """

    sines: Floats
    sharpness: float
    surveyed: bool
    model: Model

    @classmethod
    def of(cls, angles_deg: Floats, elements: int | None) -> "Beams":
        sines = np.sin(np.radians(angles_deg))
        if elements:
            return cls(sines, elements / 2, True, SURVEYED)
        return cls(sines, 1 / (_LOBE_SHARE * float(np.ptp(sines))), False, UNSURVEYED)


#: Table entries from a beam's axis to its first null, and the nulls that the table spans.
_STEPS, _NULLS = 64, 32

#: Past this share of the way to the null, real arrays part from the ideal.
_MAIN = 0.9

#: Sidelobes lie about this far under their envelope, give or take as much.
_SIDELOBE_DB = 5.0


def _tables() -> tuple[Floats, Floats]:
    x = (np.arange(_STEPS * _NULLS) + 0.5) / _STEPS
    main = 20 * np.log10(np.sinc(np.minimum(x, _MAIN)))
    sides = np.minimum(main, -20 * np.log10(np.pi * x) - _SIDELOBE_DB)
    gain_db = np.where(x < _MAIN, main, sides)
    return gain_db, np.where(x < _MAIN, 0.12 * gain_db, _SIDELOBE_DB) ** 2


_GAIN_DB, _VARIANCE = _tables()


def lobe(offset: Floats) -> tuple[Floats, Floats]:
    """Return a beam's gain in dB and its variance, ``offset`` from its axis; the null is at 1."""
    entry = (np.abs(offset) * _STEPS).astype(np.intp)
    return _GAIN_DB.take(entry, mode="clip"), _VARIANCE.take(entry, mode="clip")
