"""``scout``: find the user by radar, track it by its feedback, and search when it is lost."""

from beamscout.align.scout.policy import Scout

__all__ = ["Scout"]
