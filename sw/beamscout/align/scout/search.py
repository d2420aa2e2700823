"""Errands: beams to try and sweeps to make, away from the path that is being followed."""

import math
from collections import deque
from collections.abc import Iterable

from beamscout.align.scout.leads import Lead
from beamscout.bandits.policy import Request


class Search:
    """One list of errands, in order, and what they found. No beam is tried twice.

    Attributes:
        heard: each beam tried, with its level in dB (minus infinity for none) and the time.
        leads: from this search's sweep.
        thorough: whether the errands take in the whole codebook.
    """

    def __init__(self, errands: Iterable[int | Request] = (), thorough: bool = False) -> None:
        self._errands, self.thorough = deque(errands), thorough
        self.heard: dict[int, tuple[float, float]] = {}
        self.leads: list[Lead] = []

    def next(self) -> int | Request | None:
        """Return the errand that is due, if any. It stays due until its result comes."""
        errands = self._errands
        while errands and errands[0] in self.heard:
            errands.popleft()
        return errands[0] if errands else None

    def swept(self, leads: list[Lead]) -> None:
        """Put the leads first, if a sweep was due."""
        if self.next() is Request.SWEEP:
            self._errands.popleft()
            self._errands.extendleft(lead.beam for lead in reversed(leads))
            self.leads = leads

    def excuse(self, leads: Iterable[Lead]) -> None:
        """Leave these leads untried."""
        for lead in leads:
            if lead.beam in self._errands:
                self._errands.remove(lead.beam)

    def add(self, beams: Iterable[int]) -> None:
        self._errands.extend(beams)

    def widen(self, beams: Iterable[int]) -> None:
        self.add(beams)
        self.thorough = True

    def best(self) -> tuple[int, float]:
        """Return the strongest beam tried, and its level."""
        levels = ((beam, level_db) for beam, (level_db, _) in self.heard.items())
        return max(levels, key=lambda pair: pair[1], default=(0, -math.inf))

    def floor_db(self) -> float:
        """Return the level of the beams that hold no lobe, which is most of them."""
        levels = sorted(level_db for level_db, _ in self.heard.values())
        return max(levels[len(levels) * 3 // 10], levels[-1] - 100)

    def found_wide_lobe(self) -> bool:
        """Whether the best beam's lobe takes in the next one tried, so that none lies between."""
        (best, top_db), floor_db, tried = self.best(), self.floor_db(), sorted(self.heard)
        place = tried.index(best)
        beside = [
            self.heard[beam][0] for beam in tried[max(place - 1, 0) : place + 2] if beam != best
        ]
        return max(beside, default=floor_db) - floor_db > max((top_db - floor_db) / 2, 1.0)


def outward(centre: int, beams: int, stride: int = 1) -> list[int]:
    """Return every ``stride``-th beam, the nearest to ``centre`` first."""
    return sorted(range(centre % stride, beams, stride), key=lambda beam: abs(beam - centre))
