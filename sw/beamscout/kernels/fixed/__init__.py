"""The kernels in integers: the golden model that hardware must equal bit for bit."""

from beamscout.kernels.fixed.matched_filter import matched_filter
from beamscout.kernels.fixed.music import music
from beamscout.kernels.fixed.ucb import Ucb

__all__ = ["Ucb", "matched_filter", "music"]
