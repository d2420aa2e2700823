"""The nodes and the coordinator. Each knows the layout and the radars, and hears the link."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.network import radar
from beamscout.network.matching import most_utility, weights
from beamscout.network.messages import Join, Link, Plan, Report
from beamscout.network.scenario import Scenario
from beamscout.network.tracking import Track, fuse


class Site:
    """What everyone knows from the start: the settings, and (trials, nodes, 2) positions."""

    def __init__(self, scenario: Scenario, nodes_m: Floats) -> None:
        self.scenario, self.nodes_m = scenario, nodes_m
        self.shape = (len(nodes_m), scenario.node_count, scenario.channel_count)
        self._solved: tuple[tuple[Plan, Track, int], Ints] | None = None

    def offset_m(self, track: Track, cpi: int) -> Floats:
        """Return (trials, nodes, 2), from each node to where the track puts the target."""
        return track.position_m(self.scenario, cpi) - self.nodes_m

    def matching(self, plan: Plan, track: Track, cpi: int) -> Ints:
        """Return the matching that a node works out: Algorithms 1 and 2.

        Nodes that hold the same plan and track get the same answer, so it is worked out once.
        """
        if self._solved is None or self._solved[0] != (plan, track, cpi):
            turn = (cpi - plan.start) % plan.length
            matching = plan.matchings[np.arange(len(turn)), turn]
            if plan.metric_db is not None:
                ready = ~np.isnan(plan.metric_db[:, 0, 0])
                range_m, _ = radar.polar(self.offset_m(track, cpi)[ready])
                matching[ready] = most_utility(weights(plan.metric_db[ready], range_m[..., None]))
            self._solved = (plan, track, cpi), matching
        return self._solved[1]


@dataclass(frozen=True)
class Round:
    """What a coordinator has gathered in one CPI. CPI -1 is the round in which all nodes join.

    Attributes:
        present: (nodes,) who reported or joined.
        edges: the reports' trials, nodes and channels, to index a (trials, nodes, channels) table.
        sinr_db: (trials, reports) as measured.
        metric_db: (trials, reports) equation 2, at the fused track's ranges.
    """

    cpi: int
    track: Track
    present: Bools
    edges: tuple[Ints, Ints, Ints]
    sinr_db: Floats
    metric_db: Floats


class Policy(Protocol):
    """A coordinator's way of choosing channels."""

    def plan(self, heard: Round) -> tuple[Plan, Bools]:
        """Return the plan from the next CPI on, and the (trials,) in which it has changed."""


class Coordinator:
    """Fuses the reports, and broadcasts the track and any new plan."""

    def __init__(self, site: Site, policy: Policy, track: Track) -> None:
        self._site, self._policy, self._track = site, policy, track

    def reply(self, cpi: int, link: Link) -> None:
        site, reports = self._site, link.reports
        trials, nodes, _ = site.shape
        who = np.array([report.node for report in reports], dtype=int)
        channels = np.empty((trials, len(who)), dtype=int)
        values = np.empty((trials, len(who), 4))
        for column, report in enumerate(reports):
            channels[:, column], values[:, column] = report.channel, report.values
        # After a gap, the nodes may be playing a stand-in's plan.
        resend = bool(link.joins) or self._track.cpi < cpi - 1
        if reports:
            self._track = fuse(site.scenario, self._track, cpi, site.nodes_m[:, who], values)
        link.send(self._track)

        present = np.zeros(nodes, dtype=bool)
        present[[message.node for message in link.reports + link.joins]] = True
        range_m, _ = radar.polar(site.offset_m(self._track, cpi)[:, who])
        metric_db = radar.channel_metric_db(site.scenario.radar, values[..., 3], range_m)
        edges = (np.arange(trials)[:, None], who, channels)
        heard = Round(cpi, self._track, present, edges, values[..., 3], metric_db)
        plan, news = self._policy.plan(heard)
        if resend or news.any():
            link.send_plan(plan, news | resend)


class Node:
    """One radar. It transmits only on the last plan sent, so a restart makes it wait for one.

    Attributes:
        track: its own: the network's when one is broadcast, else carried on its own echoes.
    """

    def __init__(
        self, site: Site, rank: int, track: Track, deputy: Callable[[Site], Policy] | None
    ) -> None:
        """``deputy`` makes the policy with which this node stands in for a silent coordinator."""
        self.rank, self.track = rank, track
        self._site, self._deputy = site, deputy
        self.switch_off()

    def switch_off(self) -> None:
        self._plan: Plan | None = None
        self._report: Report | None = None
        self._acting: Coordinator | None = None

    def tune(self, cpi: int) -> Ints | None:
        """Return this CPI's (trials,) channel, or None to stay silent."""
        if self._plan is None:
            return None
        return self._site.matching(self._plan, self.track, cpi)[:, self.rank]

    def speak(self, link: Link, echo: tuple[Ints, Floats] | None) -> None:
        """Report the channel and what the receiver measured on it, or else ask for a plan."""
        self._report = Report(self.rank, *echo) if echo else None
        link.send(self._report or Join(self.rank))

    def listen(self, cpi: int, link: Link) -> None:
        """Take the reply. Nodes have their turn in rank order, so at most one stands in."""
        site = self._site
        if link.track is not None:
            self._acting = None
        elif self._deputy:
            self._acting = self._acting or Coordinator(site, self._deputy(site), self.track)
            self._acting.reply(cpi, link)
        self._plan = link.plan or self._plan
        if link.track is not None:
            self.track = link.track
        elif self._report:
            here_m, values = site.nodes_m[:, self.rank, None], self._report.values[:, None]
            self.track = fuse(site.scenario, self.track, cpi, here_m, values)
