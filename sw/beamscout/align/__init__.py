"""Beam alignment: policies face a scene slot by slot, and are charged for their time."""

from beamscout.align.live import run_live
from beamscout.align.radio import Radio
from beamscout.align.run import Alignment, PolicyResult, simulate

__all__ = ["Alignment", "PolicyResult", "Radio", "run_live", "simulate"]
