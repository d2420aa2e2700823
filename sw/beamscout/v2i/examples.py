"""Training examples: what each network reads and what it should say, for each car."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from beamscout.v2i import features, shortcut
from beamscout.v2i.chirps import radar_amplitude
from beamscout.v2i.link import link_covariance, measure
from beamscout.v2i.paths import Paths, Streets


@dataclass(frozen=True)
class Examples:
    """For each network's name, an array with a row for each car."""

    views: dict[str, Any]
    targets: dict[str, Any]


def make_examples(
    streets: Sequence[Streets], rng: np.random.Generator, step: Callable[[], None] = lambda: None
) -> Examples:
    """Return an example for each car that has both a link and a radar signal."""
    views, targets = [], []
    for street in streets:
        cars = [street[car] for car in range(len(street))]
        links = [measure(car.link) for car in cars]
        efficiency = np.array([link.efficiency for link in links], np.float32)
        heard = [
            shortcut.covariance(car.radar, radar_amplitude(), rng)
            if isinstance(car.radar, Paths)
            else car.radar
            for car in cars
        ]
        pairs = zip(cars, links, strict=True)
        truth = features.normalise(np.array([link_covariance(c.link, link) for c, link in pairs]))
        spectrum = features.angular_spectrum(truth)
        target = {
            "aps": features.peak_normalised(spectrum),
            "eigenvector": features.eigenvector(truth),
            "covariance": spectrum,
            "scout": efficiency,
        }
        usable = efficiency.any(axis=1) & np.any(heard, axis=(1, 2))
        views.append({k: v[usable] for k, v in features.describe(np.array(heard)).items()})
        targets.append({k: v[usable] for k, v in target.items()})
        step()
    return Examples(_join(views), _join(targets))


def _join(parts: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
