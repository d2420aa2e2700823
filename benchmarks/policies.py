"""Compare the alignment policies on the scene families, with slot-long and with 16 us probes.

    python -m benchmarks.policies [--scenes 200] [--seed 1] [--policy P]... [--probe 16us]
                                  [--rows FILE]

Seed 0 is the one that the policies were tuned on. With ``--rows``, each finished run is kept in
that file, so the study resumes where it stopped; delete the file after changing a policy.
"""

import argparse
import json
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from beamscout.align.families import FAMILIES, draw_scene, scored_slots
from beamscout.align.metrics import ALIGNED, received_snr
from beamscout.align.policies import POLICIES
from beamscout.align.simulated import play
from beamscout.align.trial import Trial
from beamscout.backends import get_backend
from beamscout.report.tables import Column, print_table

PROBES_S = {"slot": 0.004, "16us": 16e-6}


def run_scene(family, seed, index, jobs, backend):
    """Yield a row for each (probe, policy) of ``jobs``. They share the scene's sweeps."""
    scene, earlier = draw_scene(family, seed, index), None
    for probe in dict(jobs):
        link = replace(scene.link, probe_s=PROBES_S[probe])
        trial = Trial(replace(scene, link=link), seed, index)
        trial.sweeps = earlier.sweeps if earlier else trial.sweeps
        earlier = trial
        for policy in (policy for kind, policy in jobs if kind == probe):
            history = play(trial, POLICIES[policy], backend)
            yield {"key": [seed, family, index, probe, policy], **figures(trial, history)}


def figures(trial, history):
    snr, scored = received_snr(trial, history), scored_slots(trial.scenario)
    aligned = snr >= ALIGNED * trial.best_snr
    first = int(aligned.argmax()) if aligned.any() else len(snr) - 1
    carried = (history.share * np.log1p(snr))[scored].sum()
    return {
        "fraction": float(carried / np.log1p(trial.best_snr[scored]).sum()),
        "misaligned": int(np.count_nonzero(~aligned[scored])),
        "first_ms": float(first + 1 - history.share[first]) * trial.scenario.timing.slot_s * 1e3,
        "sweeps": len(history.sweep_s),
    }


def report(rows):
    groups = defaultdict(lambda: defaultdict(list))
    for row in rows:
        _, family, _, probe, policy = row["key"]
        groups[probe, policy][family].append(row)
    for title, key, statistic, spec in (
        ("oracle_fraction, mean", "fraction", np.mean, ".3f"),
        ("oracle_fraction, fifth percentile", "fraction", lambda x: np.percentile(x, 5), ".3f"),
        ("oracle_fraction, standard error", "fraction", lambda x: np.std(x) / len(x) ** 0.5, ".4f"),
        ("misaligned slots, mean", "misaligned", np.mean, ".1f"),
        ("ms to the first data within 3 dB of the best beam, median", "first_ms", np.median, ".1f"),
        ("sweeps, mean", "sweeps", np.mean, ".1f"),
        ("scenes", "sweeps", len, "d"),
    ):
        for probe in PROBES_S:
            table = [
                {"policy": policy}
                | {name: statistic([r[key] for r in runs]) for name, runs in families.items()}
                for policy in POLICIES
                if (families := groups.get((probe, policy)))
            ]
            columns = [Column("policy", "policy"), *(Column(f, f, spec) for f in FAMILIES)]
            print_table(f"{title}; a probe takes: {probe}", columns, table)


def main():
    names = [name for name, maker in POLICIES.items() if maker]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scenes", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--policy", action="append", choices=names)
    parser.add_argument("--probe", action="append", choices=PROBES_S)
    parser.add_argument("--rows", type=Path)
    args = parser.parse_args()
    kept = args.rows.read_text().splitlines() if args.rows and args.rows.exists() else []
    rows = {tuple(row["key"]): row for row in map(json.loads, kept)}
    jobs = [(probe, policy) for probe in args.probe or PROBES_S for policy in args.policy or names]
    backend = get_backend("fixed")
    with ExitStack() as stack:
        file = stack.enter_context(args.rows.open("a")) if args.rows else None
        for index in range(args.scenes):
            for family in FAMILIES:
                todo = [job for job in jobs if (args.seed, family, index, *job) not in rows]
                for row in run_scene(family, args.seed, index, todo, backend) if todo else ():
                    rows[tuple(row["key"])] = row
                    if file:
                        print(json.dumps(row), file=file, flush=True)
    report(row for key, row in rows.items() if key[0] == args.seed and key[2] < args.scenes)


if __name__ == "__main__":
    main()
