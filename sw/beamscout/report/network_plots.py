"""The radar network's scene, errors and channels."""

import numpy as np
from matplotlib.figure import Figure

from beamscout.network import POLICIES, Tracking
from beamscout.network.world import SILENT
from beamscout.phy.units import to_db
from beamscout.pooling import rms
from beamscout.report.style import PALETTE, colours, new_figure

_COLOURS = colours(POLICIES)


def scene(run: Tracking) -> Figure:
    """Return the first trial's nodes and the target's path: the paper's Figure 1."""
    figure, (axes,) = new_figure(size=(5.0, 5.0))
    path_m, nodes_m = run.first.target[:, :2], run.first.nodes_m[0]
    axes.plot(*path_m.T, color="black", marker="o", markevery=[0], label="target, from the dot")
    axes.plot(*nodes_m.T, "^", color=PALETTE[0], label="radar node")
    for node, position in enumerate(nodes_m):
        axes.annotate(str(node), position, xytext=(5, 3), textcoords="offset points", fontsize=8)
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.legend(frameon=False)
    return figure


def error_over_time(run: Tracking) -> Figure:
    """Return each policy's error in each CPI, RMS over the trials: Figure 2."""
    figure, (axes,) = new_figure()
    for name, result in run.policies.items():
        axes.semilogy(rms(result.error_m.T), color=_COLOURS[name], linewidth=1, label=name)
    axes.set(xlabel="CPI", ylabel="RMS position error (m)")
    axes.legend(frameon=False, ncol=3)
    return figure


def error_distribution(run: Tracking, last_cpis: int = 0) -> Figure:
    """Return the empirical CDF of the error: Figure 3, or over the ``last_cpis`` Figure 4."""
    figure, (axes,) = new_figure()
    shares = np.linspace(0.01, 0.999, 400)
    for name, result in run.policies.items():
        error_m = np.quantile(result.error_m[:, -last_cpis:], shares)
        axes.semilogx(error_m, shares, color=_COLOURS[name], linewidth=1.2, label=name)
    which = f"the last {last_cpis}" if last_cpis else "all"
    axes.set(xlabel="position error (m)", ylabel=f"share of {which} CPIs with less", ylim=(0, 1))
    axes.legend(frameon=False)
    return figure


def channels_over_time(run: Tracking) -> Figure:
    """Return a panel for each policy: how clean each node's channel was in the first trial."""
    world, count = run.first, len(run.policies)
    figure, panels = new_figure(count, size=(7.0, 1.0 + 1.1 * count), sharex=True, sharey=True)
    nodes = np.arange(world.scenario.node_count)
    levels = {name: np.empty(result.channels.shape) for name, result in run.policies.items()}
    for cpi in range(world.scenario.cpis):
        metric_db = to_db(world.metric(cpi)[0])
        excess_db = metric_db.max(axis=1, keepdims=True) - metric_db
        for name, result in run.policies.items():
            channel = result.channels[cpi]
            levels[name][cpi] = np.where(channel == SILENT, np.nan, excess_db[nodes, channel])
    worst_db = max(np.nanmax(level) for level in levels.values())
    for axes, (name, level) in zip(panels, levels.items(), strict=True):
        axes.grid(False)
        image = axes.imshow(
            level.T, aspect="auto", interpolation="nearest", cmap="viridis_r", vmin=0, vmax=worst_db
        )
        axes.set_title(name, loc="left", fontsize=10)
        axes.set_ylabel("node")
        axes.locator_params(axis="y", integer=True)
    panels[-1].set_xlabel("CPI")
    figure.colorbar(image, ax=panels, label="interference over the node's quietest channel (dB)")
    return figure
