"""Run initial access on a set of streets: listen, shortlist, search, and serve all cars."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from beamscout.arraytypes import Complexes
from beamscout.errors import InputError, check_choice
from beamscout.runs import Progress, silent
from beamscout.v2i import bank, chirps, ridge, shortcut
from beamscout.v2i.beams import UNIT_ELEMENTS
from beamscout.v2i.files import SHIPPED, read_streets
from beamscout.v2i.link import SEARCHES, measure, rates_mbps
from beamscout.v2i.paths import Paths, Streets
from beamscout.v2i.predictors import Weights, read_weights, score_beams, shortlist

FRONT_ENDS = ("ridge", "bank", "shortcut")
ASSISTED = ("narrow", "wide")


@dataclass(frozen=True)
class Settings:
    """What to evaluate.

    Attributes:
        streets: a file or a folder; None for the shipped streets.
        weights: a file that ``train`` wrote; None for the shipped weights.
        limit: use only this many streets.
        front_end: ``ridge``; ``bank``, the paper's; or ``shortcut``, which samples no waveform,
            has no interference and misses no car.
        on_grid: draw chirp rates from the bank's 51, not from the whole range.
    """

    streets: str | Path | None = None
    weights: str | Path | None = None
    limit: int | None = None
    front_end: str = "ridge"
    on_grid: bool = False
    radar_power_dbm: float = 12.0
    noise_figure_db: float = 10.0

    def __post_init__(self) -> None:
        check_choice("front_end", self.front_end, FRONT_ENDS)
        if self.limit is not None and self.limit < 1:
            raise InputError(f"limit is {self.limit}; give 1 or more")
        if not -60 <= self.radar_power_dbm <= 40:
            raise InputError(f"radar_power_dbm is {self.radar_power_dbm}; give -60 to 40")
        if not 0 <= self.noise_figure_db <= 60:
            raise InputError(f"noise_figure_db is {self.noise_figure_db}; give 0 to 60")


def evaluate(
    settings: Settings,
    seed: int = 0,
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """Return a row for each trial: one car in initial access while the rest are tracked.

    Every row has ``street``, ``car``, ``line_of_sight``, ``detected``, ``best_beam`` and the
    street's ``false_detections``. For each predictor P it has ``P_rank``, the best beam's place in
    the shortlist from 1. For ``exhaustive``, ``P_narrow`` and ``P_wide`` it has ``..._mbps``, the
    car's rate, and ``..._sum_mbps``, both before overhead. A missed car's predictors give None.
    """
    weights = read_weights(settings.weights)
    streets = read_streets(settings.streets or SHIPPED, settings.limit)
    rows = []
    for number, street in enumerate(streets):
        covariances, false = listen(
            street.radar, settings, np.random.default_rng([number, seed, 1])
        )
        for trial in _trials(street, covariances, weights):
            rows.append({"street": number, "false_detections": false, **trial})
        progress(number + 1, len(streets))
    return rows


def listen(
    cars: Paths | Complexes, settings: Settings, rng: np.random.Generator
) -> tuple[Complexes, int]:
    """Return each car's radar covariance, zero if it was missed, and the false detections."""
    if not isinstance(cars, Paths):
        return cars, 0
    count = len(cars.gain)
    amplitude = chirps.radar_amplitude(settings.radar_power_dbm, settings.noise_figure_db)
    if settings.front_end == "shortcut":
        return np.array([shortcut.covariance(cars[i], amplitude, rng) for i in range(count)]), 0
    front_end = bank if settings.front_end == "bank" else ridge
    sent = [chirps.draw_chirp(rng, settings.on_grid) for _ in range(count)]
    detections = front_end.detect(chirps.record(cars, sent, front_end.SAMPLES, amplitude, rng))
    matched = chirps.match(detections, sent)
    covariances = np.zeros((count, UNIT_ELEMENTS, UNIT_ELEMENTS), complex)
    for car, detection in matched.items():
        covariances[car] = detection.covariance
    return covariances, len(detections) - len(matched)


def _trials(street: Streets, covariances: Complexes, weights: Weights) -> list[dict[str, Any]]:
    links = [measure(street.link[car]) for car in range(len(street))]
    best = [link.best() for link in links]
    orders = {name: shortlist(s) for name, s in score_beams(covariances, weights).items()}
    rows = []
    for car, link in enumerate(links):
        detected = bool(covariances[car].any())
        beams = {"exhaustive": best[car]}
        found: dict[str, Any] = {}
        for name, order in orders.items():
            found[f"{name}_rank"] = order[car].tolist().index(best[car]) + 1
            beams |= {f"{name}_{s}": link.best(order[car, : SEARCHES[s]]) for s in ASSISTED}
        rates = {
            b: rates_mbps(links, [*best[:car], b, *best[car + 1 :]]) for b in {*beams.values()}
        }
        for name, beam in beams.items():
            found[f"{name}_mbps"] = float(rates[beam][car])
            found[f"{name}_sum_mbps"] = float(rates[beam].sum())
        row = {"car": car, "line_of_sight": bool(street.line_of_sight[car]), "detected": detected}
        kept = {k: v if detected or k.startswith("exhaustive") else None for k, v in found.items()}
        rows.append({**row, "best_beam": best[car], **kept})
    return rows
