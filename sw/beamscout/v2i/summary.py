"""Means and 95% intervals over the rows that ``evaluate`` returns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from beamscout.arraytypes import Bools, Floats
from beamscout.pooling import student_factor
from beamscout.v2i.evaluate import ASSISTED
from beamscout.v2i.link import OUTAGE_MBPS, SEARCHES, data_share, training_s
from beamscout.v2i.predictors import PAPER_NETWORKS, PREDICTORS

COHERENCE_MS = (0.25, 0.4, 0.5, 0.75, 1, 1.1, 1.25, 1.5, 2, 3, 4, 5, 5.5, 6, 8, 10, 20, 50, 100)


class _Trials:
    """The rows as columns. A street's cars are not independent, so intervals are by street."""

    def __init__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self.columns = {key: np.array([row[key] for row in rows], float) for key in rows[0]}
        self.street = self["street"].astype(int)
        self.detected = self["detected"] == 1
        sight = self["line_of_sight"] == 1
        self.groups = {"los": self.detected & sight, "nlos": self.detected & ~sight}

    def __getitem__(self, key: str) -> Floats:
        return self.columns[key]

    def estimate(self, name: str, values: Any, among: Bools, share: bool = False) -> dict[str, Any]:
        """Return ``name``, the mean, and ``name_interval``. Too few trials give None."""
        values, streets = np.asarray(values, float)[among], self.street[among]
        mean = float(values.mean()) if len(values) else None
        count = len(np.unique(streets))
        if mean is None or count < 2:
            return {name: mean, f"{name}_interval": None}
        by_street = np.bincount(streets, values - mean) / len(values)
        variance, t = np.sum(by_street**2) * count / (count - 1), student_factor(count)
        centre, half = mean, t * np.sqrt(variance)
        if share:
            # Wilson's interval, at the number of independent trials with this variance or fewer.
            trials = min(len(values), mean * (1 - mean) / variance if variance else np.inf)
            k = t**2 / trials
            centre = (mean + k / 2) / (1 + k)
            half = np.sqrt(k * mean * (1 - mean) + k**2 / 4) / (1 + k)
        return {name: mean, f"{name}_interval": [float(centre - half), float(centre + half)]}


def summarise(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Return the shares, rates and curves. As in the paper, all but misses are of detected cars."""
    trials = _Trials(rows)
    everyone = np.ones(len(rows), bool)
    predictors = {name: _predictor(trials, name) for name in PREDICTORS}
    return {
        "streets": len(np.unique(trials.street)),
        "cars": len(rows),
        "detected_cars": {name: int(among.sum()) for name, among in trials.groups.items()},
        "line_of_sight_share": float(trials["line_of_sight"].mean()),
        **trials.estimate("missed_detection", ~trials.detected, everyone, share=True),
        "false_detections_per_street": float(trials["false_detections"][trials["car"] == 0].mean()),
        "training_ms": {search: 1e3 * training_s(beams) for search, beams in SEARCHES.items()},
        "coherence_ms": list(COHERENCE_MS),
        "exhaustive": _search(trials, "exhaustive", SEARCHES["exhaustive"]),
        "predictors": predictors,
        "scout_against": _comparisons(trials, predictors),
    }


def _predictor(trials: _Trials, name: str) -> dict[str, Any]:
    result = {s: _search(trials, f"{name}_{s}", SEARCHES[s]) for s in ASSISTED}
    for group, among in trials.groups.items():
        result[group] = {}
        for top in (1, SEARCHES["narrow"], SEARCHES["wide"]):
            hits = trials[f"{name}_rank"] <= top
            result[group] |= trials.estimate(f"top{top}", hits, among, share=True)
    return result


def _search(trials: _Trials, key: str, beams: int) -> dict[str, Any]:
    """Return the sum rate before overhead, and the curves over ``COHERENCE_MS``."""
    shares = np.array([data_share(beams, ms / 1e3) for ms in COHERENCE_MS])
    result = trials.estimate("sum_rate_mbps", trials[f"{key}_sum_mbps"], trials.detected)
    gross = result["sum_rate_mbps"]
    result["net_sum_rate_mbps"] = None if gross is None else (gross * shares).tolist()
    for group, among in trials.groups.items():
        out = np.outer(trials[f"{key}_mbps"][among], shares) < OUTAGE_MBPS
        result[f"outage_{group}"] = out.mean(axis=0).tolist() if among.any() else None
    return result


def _comparisons(trials: _Trials, predictors: Mapping[str, Any]) -> dict[str, Any]:
    """Return ``scout``'s lead over its rivals, paired trial by trial."""
    result = {}
    for search in ASSISTED:
        rival = max(PAPER_NETWORKS, key=lambda name: predictors[name][search]["sum_rate_mbps"] or 0)
        lead = trials[f"scout_{search}_sum_mbps"] - trials[f"{rival}_{search}_sum_mbps"]
        result[search] = {"best_network": rival}
        result[search] |= trials.estimate("sum_rate_lead_mbps", lead, trials.detected)
        scout, smoothed = (trials[f"{p}_rank"] <= SEARCHES[search] for p in ("scout", "smoothed"))
        result[search] |= trials.estimate(
            "nlos_lead_over_smoothed", scout.astype(int) - smoothed, trials.groups["nlos"]
        )
    return result
