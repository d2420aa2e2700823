"""The kernels in double precision: the reference for accuracy."""

from beamscout.kernels.floating.matched_filter import matched_filter, range_power
from beamscout.kernels.floating.music import music
from beamscout.kernels.floating.ucb import Ucb

__all__ = ["Ucb", "matched_filter", "music", "range_power"]
