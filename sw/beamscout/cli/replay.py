"""Compare beam-alignment policies on measured beam powers."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from beamscout.cli._shared import (
    add_backend,
    add_output,
    add_policy,
    add_seed,
    deliver,
    whole_number,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "traces",
        nargs="+",
        metavar="TRACE",
        help="a CSV or NPY table in dB, a row an instant and a column a beam; or a folder of them",
    )
    add_policy(parser)
    parser.add_argument(
        "--hold", type=whole_number(1), default=25, metavar="N", help="slots a row (default: 25)"
    )
    parser.add_argument(
        "--noise-db", type=float, default=0.5, metavar="DB", help="on feedback (default: 0.5)"
    )
    add_backend(parser)
    add_seed(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from beamscout.align.replay import replay
    from beamscout.io.trace import read_traces
    from beamscout.report.progress import progress_bar

    traces = read_traces(args.traces)
    with progress_bar("replay") as progress:
        result = replay(
            traces, args.policy, args.hold, args.noise_db, args.seed, args.backend, progress
        )
    summary = result.summary()

    def show() -> None:
        from beamscout.report.tables import Column, print_table

        columns = (
            Column("policy", "policy"),
            Column("mean_loss_db", "mean loss (dB)", ".2f"),
            Column("worst", "worst trace (dB)", ".2f"),
        )
        rows = [
            {"policy": name, "worst": max(losses["loss_db"].values()), **losses}
            for name, losses in summary["policies"].items()
        ]
        beams = ", ".join(map(str, sorted({table.shape[1] for table in traces.values()})))
        instants = sum(map(len, traces.values()))
        print_table(f"Traces: {len(traces)}; instants: {instants}; beams: {beams}", columns, rows)

    def files() -> dict[str, Callable[[Path], object]]:
        from beamscout.io.results import write_csv
        from beamscout.report.align_plots import beams_on_trace

        rows = [
            {"policy": name, "trace": trace, "mean_loss_db": loss_db}
            for name, losses in result.loss_db.items()
            for trace, loss_db in losses.items()
        ]
        figure = beams_on_trace(result, *next(iter(traces.items())))
        return {"traces.csv": partial(write_csv, rows), "beams.png": figure.savefig}

    settings = {"backend": args.backend, "hold": args.hold, "noise_db": args.noise_db}
    deliver(args, "replay", summary, settings=settings, show=show, files=files)
