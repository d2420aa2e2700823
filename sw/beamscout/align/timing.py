"""The time that a base station loses to its radar and its bandit.

It comes from the kernels' cycle model and never from counters, so every back end pays the same.
"""

from beamscout.kernels.timing import sweep_cycles, ucb_cycles
from beamscout.radar import Sweep
from beamscout.scene.scenario import Scenario


def sweep_time_s(scenario: Scenario, sweep: Sweep) -> float:
    """Return a sweep's airtime and processing.

    A burst streams into the kernels as it arrives. An interleaved sweep must be reordered first.
    """
    schedule, timing = scenario.schedule, scenario.timing
    cycles = sweep_cycles(schedule.beams, schedule.pulses // 2, sweep.kernels.cells.beam)
    parts = schedule.airtime_s, cycles.total / timing.clock_hz
    return (max(parts) if schedule.group == 1 else sum(parts)) + timing.host_sweep_s


def decision_time_s(scenario: Scenario) -> float:
    """Return what one answer from the ``ucb`` kernel takes. The host's part holds the bus."""
    timing = scenario.timing
    return ucb_cycles(scenario.codebook.beams) / timing.clock_hz + timing.host_slot_s
