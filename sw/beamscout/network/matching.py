"""Give each node a channel of its own. A matching is (trials, nodes) channel numbers."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from beamscout.arraytypes import Floats, Ints
from beamscout.network.radar import NEAR_M

#: A move must cut the variance by this share, so that rounding cannot keep a search going.
_WORTHWHILE = 1e-5


def weights(metric_db: Floats, range_m: Floats) -> Floats:
    """Return equation 7, W = Pc / r, which favours the nearest node. The shapes broadcast."""
    return metric_db / np.maximum(range_m, NEAR_M)


def most_utility(rewards: Floats) -> Ints:
    """Return equation 4's optimal matching for (trials, nodes, channels) rewards."""
    return np.array([linear_sum_assignment(costs)[1] for costs in -rewards])


def matched(table: Floats, matching: Ints) -> Floats:
    """Return (trials, nodes), each node's entry of a (trials, nodes, channels) table."""
    return table[np.arange(len(table))[:, None], np.arange(table.shape[1]), matching]


def summed(information: Floats, metric: Floats) -> Floats:
    """Return (..., 3), the sum of (..., nodes, 3) information on (..., nodes) channel metrics."""
    return (information * metric[..., None]).sum(axis=-2)


def variance_m2(total: Floats) -> Floats:
    """Return the mean squared error of a fix, the trace of the inverse of (..., 3) information."""
    xx, xy, yy = total[..., 0], total[..., 1], total[..., 2]
    return (xx + yy) / np.maximum(xx * yy - xy * xy, 1e-100)


def move_variances(information: Floats, metric: Floats, matching: Ints) -> Floats:
    """Return (trials, nodes, channels), the variance after that node takes that channel.

    The channel's holder, if it has one, gets the node's own in exchange.
    """
    held = matched(metric, matching)
    parts = information.transpose(2, 0, 1)[..., None]
    change = parts * (metric - held[..., None])
    trial, node = np.arange(len(metric))[:, None, None], np.arange(metric.shape[1])[:, None]
    one_way = change[:, trial, node, matching[:, None]]
    change[:, trial, node, matching[:, None]] = one_way + one_way.swapaxes(2, 3)
    change += summed(information, held).T[..., None, None]
    return variance_m2(change.transpose(1, 2, 3, 0))


def move(matching: Ints, node: Ints, channel: Ints) -> Ints:
    """Return the matching after one such move in each trial."""
    trial = np.arange(len(matching))
    moved = np.where(matching == channel[:, None], matching[trial, node, None], matching)
    moved[trial, node] = channel
    return moved


def least_error(information: Floats, metric: Floats, start: Ints) -> Ints:
    """Return a matching whose fix no single move improves, searching from ``start``.

    The variance is not a sum over nodes, so no linear assignment minimises it. Its tangent is
    one, though, and solving that moves many nodes at once; the best single moves do the rest.

    Args:
        information: (trials, nodes, 3) from ``position_information``; zero for an absent node.
        metric: (trials, nodes, channels) as ratios.
    """
    total = summed(information, matched(metric, start))
    xx, xy, yy = total.T
    # The variance falls by trace(J^-2 dJ), and J^-2 is in proportion to adj(J)^2.
    slope = np.stack([yy * yy + xy * xy, -2 * xy * (xx + yy), xx * xx + xy * xy], axis=-1)
    leap = most_utility((information * slope[:, None]).sum(axis=-1)[..., None] * metric)
    before, after = variance_m2(total), variance_m2(summed(information, matched(metric, leap)))
    better = after < before * (1 - _WORTHWHILE)
    matching, variance = np.where(better[:, None], leap, start), np.where(better, after, before)

    active = np.arange(len(matching))
    while len(active):
        options = move_variances(information[active], metric[active], matching[active])
        options = options.reshape(len(active), -1)
        best, lowest = options.argmin(axis=1), options.min(axis=1)
        gains = lowest < variance[active] * (1 - _WORTHWHILE)
        active = active[gains]
        matching[active] = move(matching[active], *np.divmod(best[gains], metric.shape[2]))
        variance[active] = lowest[gains]
    return matching
