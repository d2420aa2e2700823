"""The finished trials, kept in SQLite so that no kind of interruption loses or tears one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeAlias

from beamscout.errors import InputError
from beamscout.study.systems import Metrics

FORMAT_VERSION = 1
NAME = "sweep-journal.sqlite"

#: A series is one policy at one point, and goes by a digest. Then come the seed and the trial.
Entry: TypeAlias = tuple[str, int, int, Metrics]


class Journal:
    """Trials are only ever added."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, entries: Iterable[Entry]) -> None:
        """Commit all of ``entries`` to the disk, or none."""
        rows = [(*key, json.dumps(metrics)) for *key, metrics in entries]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?)", rows)

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM trials").fetchone()[0]

    def read(self, series: str) -> dict[tuple[int, int], Metrics]:
        """Return a series' trials by seed and number."""
        query = "SELECT seed, trial, metrics FROM trials WHERE series = ?"
        rows = self._database.execute(query, (series,))
        return {(seed, trial): json.loads(metrics) for seed, trial, metrics in rows}


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    """Open the journal in ``folder``, or start one."""
    path = folder / NAME
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(f"{path}: a later release wrote it; upgrade beamscout")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            database.execute(
                "CREATE TABLE IF NOT EXISTS trials (series TEXT, seed INTEGER, trial INTEGER, "
                "metrics TEXT, PRIMARY KEY (series, seed, trial)) WITHOUT ROWID"
            )
            yield Journal(database)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: {error}; mend that, or choose another folder") from error
