"""The CPI loop: the only place where the agents meet the world."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Floats, Ints
from beamscout.network.agents import Coordinator, Node, Policy, Site
from beamscout.network.messages import Join, Link
from beamscout.network.tracking import first_track
from beamscout.network.world import SILENT, World


@dataclass(frozen=True)
class History:
    """What one policy did.

    Attributes:
        channels: (trials, cpis, nodes), ``SILENT`` where a node did not transmit.
        error_m: (trials, cpis, nodes) of each node's own track, NaN while the node is off.
        messages: (trials,) of every kind.
        plans: (trials,) the messages that carried a plan, which the paper calls feedback.
    """

    channels: Ints
    error_m: Floats
    messages: Ints
    plans: Ints


def play(world: World, make_policy: Callable[[Site], Policy], failover: bool = False) -> History:
    """Run the network. With ``failover``, nodes that hear each other can run the policy too."""
    scenario = world.scenario
    site, track = Site(scenario, world.nodes_m), first_track(world.nodes_m)
    deputy = make_policy if failover and scenario.nodes.peer_links else None
    coordinator = Coordinator(site, make_policy(site), track)
    nodes = [Node(site, rank, track, deputy) for rank in range(scenario.node_count)]
    link = Link(len(world.trials))
    for node in nodes:
        link.send(Join(node.rank))
    coordinator.reply(-1, link)
    for node in nodes:
        node.listen(-1, link)

    channels = np.full(world.range_m.shape, SILENT)
    estimate_m = np.full(world.offset_m.shape, np.nan)
    for cpi, on in enumerate(world.node_on.tolist()):
        link.clear()
        tuned = {}
        for node in nodes:
            if not on[node.rank]:
                node.switch_off()
                continue
            tuned[node] = channel = node.tune(cpi)
            if channel is not None:
                channels[:, cpi, node.rank] = channel
        values = world.measure(cpi, channels[:, cpi])
        for node, channel in tuned.items():
            node.speak(link, None if channel is None else (channel, values[:, node.rank]))
        if world.coordinator_on[cpi]:
            coordinator.reply(cpi, link)
        for node in tuned:
            node.listen(cpi, link)
            estimate_m[:, cpi, node.rank] = node.track.position_m(scenario, cpi)[:, 0]
    error_m = np.linalg.norm(estimate_m - world.target[:, None, :2], axis=-1)
    return History(channels, error_m, link.messages, link.plans)
