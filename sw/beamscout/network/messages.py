"""All that nodes and coordinator tell each other, and the link that carries and counts it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.network.tracking import Track


class Report(NamedTuple):
    """A node's (trials,) channel in this CPI, and its (trials, 4) values from ``World.measure``."""

    node: int
    channel: Ints
    values: Floats


class Join(NamedTuple):
    """A node is on, and silent until it is given a plan."""

    node: int


@dataclass(frozen=True, eq=False)
class Plan:
    """The paper's sequence of matchings, which the nodes play round and round.

    Attributes:
        matchings: (trials, longest, nodes).
        length: (trials,) how many of them count.
        start: (trials,) the CPI of the first.
        metric_db: (trials, nodes, channels) or None. Where it is not NaN it overrides the
            sequence: each node solves equation 7 for itself, with its own track.
    """

    matchings: Ints
    length: Ints
    start: Ints
    metric_db: Floats | None = None

    @classmethod
    def of(cls, matchings: Ints) -> "Plan":
        """Return the plan that plays all of (trials, length, nodes) from CPI 0."""
        trials, length, _ = matchings.shape
        return cls(matchings, np.full(trials, length), np.zeros(trials, dtype=int))


class Link:
    """The control link: a lossless broadcast, apart from the radar channels.

    In each CPI the nodes speak, then whoever coordinates. The attributes are what has been said
    so far in this CPI, and the (trials,) counts of all messages and of plans alone.
    """

    def __init__(self, trials: int) -> None:
        self.messages = np.zeros(trials, dtype=int)
        self.plans = np.zeros(trials, dtype=int)
        self.clear()

    def clear(self) -> None:
        self.reports: list[Report] = []
        self.joins: list[Join] = []
        self.track: Track | None = None
        self.plan: Plan | None = None

    def send(self, message: Report | Join | Track) -> None:
        self.messages += 1
        if isinstance(message, Report):
            self.reports.append(message)
        elif isinstance(message, Join):
            self.joins.append(message)
        else:
            self.track = message

    def send_plan(self, plan: Plan, news: Bools) -> None:
        """Send a plan in the (trials,) where it is ``news``. In the others it repeats the last."""
        self.messages += news
        self.plans += news
        self.plan = plan
