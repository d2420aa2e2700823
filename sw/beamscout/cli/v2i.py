"""Shortlist beams for vehicles by listening to their radars."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from beamscout.cli._shared import add_output, add_seed, deliver, whole_number

_STREETS_HELP = "an .npz of paths or covariances, or a folder that trace filled"


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)

    def add_step(name: str, step: Callable[[argparse.Namespace], None]) -> Callable[..., object]:
        command = steps.add_parser(name, help=step.__doc__, description=step.__doc__)
        command.set_defaults(step=step)
        add_seed(command)
        add_output(command)
        return command.add_argument

    count = {"type": whole_number(1), "metavar": "N"}
    folder = {"type": Path, "nargs": "?", "default": Path("results/streets")}

    add = add_step("trace", _trace)
    add("folder", **folder, metavar="FOLDER", help="for the streets (default: %(default)s)")
    add("--streets", **count, default=100, help="how many it should hold (default: 100)")
    add("--layout", default="canyon", help="canyon (the default) or avenue")

    add = add_step("train", _train)
    add("streets", **folder, metavar="STREETS", help=f"{_STREETS_HELP} (default: %(default)s)")
    add(
        "--weights",
        type=Path,
        default=Path("results/weights.npz"),
        metavar="FILE",
        help="the new file (default: %(default)s)",
    )
    add("--epochs", **count, help="the most for any network (default: 30 to 150, by network)")

    add = add_step("evaluate", _evaluate)
    add(
        "streets",
        type=Path,
        nargs="?",
        metavar="STREETS",
        help=f"{_STREETS_HELP} (default: shipped)",
    )
    add("--weights", type=Path, metavar="FILE", help="from train (default: shipped)")
    add("--limit", **count, help="use only the first N streets")
    add("--front-end", default="ridge", metavar="F", help="ridge (the default), bank or shortcut")
    add("--on-grid", action="store_true", help="draw chirp rates from the bank's 51")
    add("--radar-power-dbm", type=float, default=12.0, metavar="P", help="each (default: 12)")
    add("--noise-figure-db", type=float, default=10.0, metavar="F", help="at 76 GHz (default: 10)")


def run(args: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    import beamscout.v2i.chirps  # noqa: F401 (only loaded libraries can be limited)

    # The matrices are small: more threads only spin.
    with threadpool_limits(1):
        args.step(args)


def _trace(args: argparse.Namespace) -> None:
    """Ray-trace streets with Sionna RT, or carry on an interrupted run."""
    from beamscout.report.progress import progress_bar
    from beamscout.v2i.trace import trace

    with progress_bar("trace") as progress:
        added = trace(args.folder, args.streets, args.layout, args.seed, progress)
    settings = {"folder": args.folder, "streets": args.streets, "layout": args.layout}
    show = partial(print, f"{args.folder}: traced {added:,} new streets of {args.streets:,}")
    deliver(args, "v2i-trace", {**settings, "new_streets": added}, settings=settings, show=show)


def _train(args: argparse.Namespace) -> None:
    """Train the predictors with PyTorch."""
    from beamscout.report.progress import progress_bar
    from beamscout.report.tables import Column, print_table
    from beamscout.v2i.train import train

    with progress_bar("train") as progress:
        summary = train(args.streets, args.weights, args.epochs, args.seed, progress)
    columns = (
        Column("name", "network"),
        Column("epochs", "epochs", "d"),
        Column("first", "first loss", ".4g"),
        Column("best", "best loss", ".4g"),
    )
    rows = [
        {"name": name, "epochs": len(losses), "first": losses[0], "best": min(losses)}
        for name, losses in summary["validation_loss"].items()
    ]
    title = "Trained on {training_streets:,} streets, validated on {validation_streets:,}"
    show = partial(print_table, title.format(**summary), columns, rows, f"Wrote {args.weights}")
    settings = {"streets": args.streets, "weights": args.weights, "epochs": args.epochs}
    deliver(args, "v2i-train", summary, settings=settings, show=show)


def _evaluate(args: argparse.Namespace) -> None:
    """Measure detection, shortlists, sum rate and outage."""
    from dataclasses import fields

    from beamscout.report.progress import progress_bar
    from beamscout.report.v2i_tables import print_evaluation
    from beamscout.v2i.evaluate import ASSISTED, Settings, evaluate
    from beamscout.v2i.summary import summarise

    settings = Settings(**{field.name: getattr(args, field.name) for field in fields(Settings)})
    with progress_bar("evaluate") as progress:
        rows = evaluate(settings, args.seed, progress)
    summary = summarise(rows)

    def files() -> dict[str, Callable[[Path], object]]:
        from beamscout.io.results import write_csv
        from beamscout.report.v2i_plots import outage, sum_rate

        return {
            "trials.csv": partial(write_csv, rows),
            **{f"{search}.png": sum_rate(summary, search).savefig for search in ASSISTED},
            **{f"outage-{s}.png": outage(summary, s).savefig for s in ("los", "nlos")},
        }

    show = partial(print_evaluation, summary)
    deliver(args, "v2i-evaluate", summary, settings=settings, show=show, files=files)
