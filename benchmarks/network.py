"""Measure the radar network's accuracy, resilience and speed on random layouts.

Run from the repository's root: ``python -m benchmarks.network``. It takes about two minutes.
``scout`` was tuned on seed 1000, so report on any other.
"""

import argparse
import time
from itertools import pairwise, permutations

import numpy as np
from msgspec.structs import replace

from beamscout.io.toml import read_toml
from beamscout.network import POLICIES, SHIPPED, Scenario, simulate
from beamscout.network.matching import variance_m2
from beamscout.network.radar import position_information
from beamscout.network.scenario import Learning, Nodes
from beamscout.network.world import World
from beamscout.network.yardsticks import Yardsticks
from beamscout.pooling import interval, pool, ratio, rms
from beamscout.reproduce.network import ORDER

SCENES = {name: read_toml(path, Scenario) for name, path in SHIPPED.items()}


def show(label, value, low, high):
    print(f"  {label:<44} {value:.4g} ({low:.4g} to {high:.4g})")


def metric(results, name, key):
    values = results[name].scores[key]
    show(f"{name} {key}", pool(key, values), *interval(key, values))


def compare(results, name, other, key):
    show(f"{name} / {other} {key}", *ratio(key, *(results[n].scores[key] for n in (name, other))))


def within(results, key, cpis):
    metric(results, "scout", key)
    share = np.mean(results["scout"].scores[key] <= cpis)
    collisions = results["scout"].scores["collisions"].sum()
    print(f"  within {cpis} CPIs in {share:.0%} of layouts; {collisions} collisions in all")


def learning(run):
    for scene in ("paper", "mixed"):
        print(scene)
        results = run(SCENES[scene], POLICIES)
        for key in ("rmse_m", "settled_rmse_m", "late_rmse_m", "converged_cpi", "plans"):
            for name in POLICIES:
                metric(results, name, key)
        for better, worse in pairwise(ORDER):
            compare(results, worse, better, "late_rmse_m")
        for key in ("rmse_m", "settled_rmse_m", "late_rmse_m", "fix_error_m"):
            compare(results, "scout", "bound", key)
            compare(results, "scout", "etp", key)
        within(results, "converged_cpi", 30)
    print("paper, with etp committing sooner (tie_db = 2)")
    results = run(Scenario(learning=Learning(tie_db=2.0)), ["etp", "scout"])
    metric(results, "etp", "converged_cpi")
    compare(results, "scout", "etp", "settled_rmse_m")


def change(run):
    both = replace(SCENES["change"], channels=SCENES["mixed"].channels)
    for label, scenario in (("change", SCENES["change"]), ("change, with mixed's ranks", both)):
        print(label)
        results = run(scenario, ["bound", "etp", "scout"])
        within(results, "recovery_cpis", 50)
        compare(results, "scout", "bound", "late_rmse_m")
        compare(results, "etp", "bound", "late_rmse_m")


def outages(run):
    intact = run(SCENES["paper"], ["scout"])["scout"].error_m
    cut_off = replace(SCENES["outage"], nodes=Nodes(peer_links=False))
    scenes = {name: SCENES[name] for name in ("outage", "node-loss")} | {"no peer links": cut_off}
    for label, scenario in scenes.items():
        print(f"{label}: the worst node's own track, over the intact network's in the same CPIs")
        (outage,) = scenario.outage
        coordinated = rms(intact[:, outage.start_cpi :][:, : outage.cpis])
        for name, result in run(scenario, ["bound", "etp", "scout"]).items():
            own, collisions = result.scores["outage_rmse_m"], result.scores["collisions"].sum()
            show(name, *ratio("outage_rmse_m", own, coordinated))
            times = own / coordinated
            print(
                f"    worst layout {times.max():.2f}, {np.sum(times > 3)} layouts over 3, "
                f"{collisions} collisions"
            )


def exactness(trials, seed):
    print("bound's error over the least of all 6,720 matchings, in every 50th CPI")
    every = np.array(list(permutations(range(8), 5)))
    for scene in ("paper", "mixed"):
        world = World(SCENES[scene], seed, range(trials))
        yardsticks = Yardsticks(world)
        found = -yardsticks.utility("error", yardsticks.best("error"))[:, ::50]
        information = position_information(world.scenario.radar, world.offset_m[:, ::50])
        gains = world.metric(0)[:, np.arange(5), every]
        least = [variance_m2(g @ i).min(axis=-1) for g, i in zip(gains, information, strict=True)]
        excess = found / np.sqrt(least)
        print(f"  {scene}: mean {excess.mean():.5f}, worst {excess.max():.4f}")


def speed(seed):
    def cpu_s(*arguments):
        start = time.process_time()
        simulate(*arguments, seed=seed).summary()
        return time.process_time() - start

    print("CPU time, scoring included")
    print(f"  100 trials of paper, all policies: {cpu_s(Scenario(), None, 100):.1f} s (target: 30)")
    print(f"  1 trial of paper, all policies: {cpu_s(Scenario(), None, 1):.1f} s")
    large = SCENES["large"]
    for name in POLICIES:
        each_ms = 1e3 * cpu_s(large, [name], 1) / large.cpis
        print(f"  50 nodes on 64 channels, {name}: {each_ms:.2f} ms a CPI (real time: 10)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    def run(scenario, policies):
        return simulate(scenario, policies, args.trials, args.seed).policies

    print(f"{args.trials} layouts of seed {args.seed}, with 95% intervals")
    for study in (learning, change, outages):
        study(run)
    exactness(args.trials, args.seed)
    speed(args.seed)


if __name__ == "__main__":
    main()
