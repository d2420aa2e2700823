"""Matchings that need no learning, and the three aims that regret is measured against."""

from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.network import radar
from beamscout.network.agents import Round
from beamscout.network.matching import least_error, most_utility, summed, variance_m2, weights
from beamscout.network.messages import Plan
from beamscout.network.world import SILENT, Stream, World
from beamscout.phy.units import from_db, to_db

#: The sum of SINRs in dB, the sum of equation 7's weights, or the RMS error of one CPI's fix.
Aim: TypeAlias = Literal["sinr", "weights", "error"]


class Scripted:
    """A policy that sends the whole run's (trials, cpis, nodes) matchings at the start."""

    def __init__(self, matchings: Ints) -> None:
        self._plan = Plan.of(matchings)

    def plan(self, heard: Round) -> tuple[Plan, Bools]:
        return self._plan, np.zeros(len(self._plan.start), dtype=bool)


class Yardsticks:
    """A world's random and optimal matchings, each (trials, cpis, nodes) and found on demand."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._best: dict[Aim, Ints] = {}

    @cached_property
    def random(self) -> Ints:
        scenario = self.world.scenario
        ordered = np.tile(np.arange(scenario.channel_count), (scenario.cpis, 1))
        rngs = self.world.rngs(Stream.MATCHINGS)
        return np.array(
            [r.permuted(ordered, axis=1)[:, : scenario.node_count].copy() for r in rngs]
        )

    def best(self, aim: Aim) -> Ints:
        """Return the matchings of one who knows the interference, the target and who is on."""
        if aim in self._best:
            return self._best[aim]
        world = self.world
        best = np.empty(world.range_m.shape, dtype=int)
        for cpi, on in enumerate(world.node_on[..., None]):
            metric = world.metric(cpi)
            if aim == "sinr":
                best[:, cpi] = most_utility(on * to_db(metric))
            elif aim == "weights":
                range_m = world.range_m[:, cpi, :, None]
                best[:, cpi] = most_utility(on * weights(to_db(metric), range_m))
            else:
                start = best[:, cpi - 1] if cpi else self.best("weights")[:, 0]
                best[:, cpi] = least_error(on * self._information[:, cpi], metric, start)
        return self._best.setdefault(aim, best)

    def utility(self, aim: Aim, channels: Ints) -> Floats:
        """Return (trials, cpis) of equation 3, or for ``"error"`` minus the error in metres."""
        world = self.world
        channels = np.where(world.node_on, channels, SILENT)
        sending, sinr_db = channels != SILENT, to_db(world.sinr(channels))
        if aim == "sinr":
            return (sending * sinr_db).sum(axis=-1)
        metric_db = radar.channel_metric_db(world.scenario.radar, sinr_db, world.range_m)
        if aim == "weights":
            return (sending * weights(metric_db, world.range_m)).sum(axis=-1)
        variance = variance_m2(summed(self._information, sending * from_db(metric_db)))
        return -np.sqrt(np.where(sending.any(axis=-1), variance, np.inf))

    def regret(self, aim: Aim, channels: Ints) -> Floats:
        """Return (trials, cpis) of equation 5."""
        return self.utility(aim, self.best(aim)) - self.utility(aim, channels)

    @cached_property
    def _information(self) -> Floats:
        return radar.position_information(self.world.scenario.radar, self.world.offset_m)
