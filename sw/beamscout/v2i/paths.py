"""Propagation between the roadside unit and each car."""

from dataclasses import dataclass, fields
from typing import Any

from beamscout.arraytypes import Bools, Complexes, Floats, Ints


@dataclass(frozen=True)
class Paths:
    """One band's paths. Each field is ``(streets, cars, paths)``, or a part of that.

    Attributes:
        gain: complex amplitude, with both elements' gains and the carrier's phase. 0 pads.
        delay_s: time of flight.
        unit_cosine: direction cosine along the roadside unit's array.
        car_cosine: direction cosine along the car's array.
        mount: which of the car's four arrays, or four radars, the path ends on.
    """

    gain: Complexes
    delay_s: Floats
    unit_cosine: Floats
    car_cosine: Floats
    mount: Ints

    def __getitem__(self, index: Any) -> "Paths":
        return Paths(*(getattr(self, field.name)[index] for field in fields(self)))


@dataclass(frozen=True)
class Streets:
    """What is known of each car in each street. Indexing picks streets, then cars.

    Attributes:
        line_of_sight: ``(streets, cars)``.
        link: paths at 73 GHz, or covariances at the unit: ``(streets, cars, 64, 64)``.
        radar: the same at 76 GHz. A covariance of zeros is a car that was missed.
    """

    line_of_sight: Bools
    link: Paths | Complexes
    radar: Paths | Complexes

    def __len__(self) -> int:
        return len(self.line_of_sight)

    def __getitem__(self, index: Any) -> "Streets":
        return Streets(self.line_of_sight[index], self.link[index], self.radar[index])
