"""Reproduce a paper's tables and figures."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from beamscout.cli._shared import add_output, add_seed, deliver
from beamscout.reproduce import STUDIES, reproduce


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", choices=STUDIES)
    add_seed(parser)
    add_output(parser)


def _number(value: float | None) -> str | None:
    if value is None:
        return None
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def run(args: argparse.Namespace) -> None:
    from beamscout.report.progress import progress_bar

    with progress_bar(args.study) as progress:
        result = reproduce(args.study, args.seed, progress)
    summary = result.summary()

    def show() -> None:
        from beamscout.report.tables import Column, print_table

        columns = (
            Column("name", ""),
            Column("paper", "paper", "s"),
            Column("ours", "ours", "s"),
            Column("interval", "95% interval", "s"),
            Column("unit", "unit"),
            Column("note", "note"),
        )
        tables: dict[str, list[dict[str, Any]]] = {}
        for row in result.rows:
            title, _, name = row.name.partition("/")
            interval = None if row.low is None else f"{_number(row.low)} to {_number(row.high)}"
            numbers = {"paper": _number(row.paper), "ours": _number(row.ours), "interval": interval}
            tables.setdefault(title, []).append({**vars(row), **numbers, "name": name or title})
        for title, rows in tables.items():
            used = [column for column in columns if any(row[column.key] for row in rows)]
            print_table(title, used, rows, result.notes.get(title, ""))

    def files() -> dict[str, Callable[[Path], object]]:
        from beamscout.io.results import write_csv

        figures = {f"{name}.png": draw().savefig for name, draw in result.figures.items()}
        return {"rows.csv": partial(write_csv, summary["rows"]), **figures}

    name = f"reproduce-{args.study}"
    deliver(args, name, summary, settings=result.settings, show=show, files=files)
