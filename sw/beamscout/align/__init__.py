"""Beam alignment: policies face a scene slot by slot, and are charged for their time."""

from beamscout.align.run import Alignment, PolicyResult, simulate

__all__ = ["Alignment", "PolicyResult", "simulate"]
