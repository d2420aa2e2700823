"""Families of random scenes, on which policies are compared.

In all of them the user starts 10 to 30 m away within 60 degrees of broadside, with a link SNR of
-10 to 10 dB and an echo of 0 to 20 dB a sample. There are two static scatterers and, but for
``blockage``, one random path. A scene lasts 8 s, or until the user leaves the codebook's span.
"""

import cmath
import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from beamscout.errors import check_choice
from beamscout.scene import geometry
from beamscout.scene.geometry import as_pair
from beamscout.scene.scenario import (
    Blockage,
    Clutter,
    Link,
    Mover,
    Multipath,
    Radar,
    Reflector,
    Scenario,
)

#: A blockage is scored from its onset until this long after its end.
RECOVERY_S = 0.25


def draw_scene(family: str, seed: int, index: int) -> Scenario:
    """Return scene number ``index`` of ``family``."""
    check_choice("family", family, FAMILIES)
    rng = np.random.default_rng([seed, list(FAMILIES).index(family), index])
    return FAMILIES[family](rng)


def scored_slots(scene: Scenario) -> slice:
    """Return the slots that count: all, or from the blockage's onset on."""
    onset_s = scene.blockage[0].start_s if scene.blockage else 0.0
    return slice(math.ceil(onset_s / scene.timing.slot_s), scene.slots)


def radial(rng: Generator) -> Scenario:
    """Straight toward the base station or away from it, at 1 to 10 m/s."""
    start = _place(rng)
    return _scene(rng, start, start / abs(start) * _either_way(rng, 1, 10))


def still(rng: Generator) -> Scenario:
    """Standing, and so no different from clutter to the radar."""
    return _scene(rng, _place(rng), 0j)


def lateral(rng: Generator) -> Scenario:
    """Along the array's axis, at 1 to 15 m/s."""
    return _scene(rng, _place(rng), _either_way(rng, 1, 15))


def car(rng: Generator) -> Scenario:
    """A car at 3 to 15 m/s in any direction, among five static scatterers and three movers."""
    scene = _scene(rng, _place(rng), _any_way(rng, 3, 15), clutter=5)
    traffic = (
        replace(_mover(_place(rng, 8, 40), _any_way(rng, 3, 15)), model="car"),
        replace(_mover(_place(rng, 8, 40), _any_way(rng, 1, 2)), model="pedestrian"),
        _mover(_place(rng, 8, 40), _any_way(rng, 3, 8)),
    )
    return replace(scene, user=(replace(scene.user[0], model="car"),), traffic=traffic)


def crossing(rng: Generator) -> Scenario:
    """Across broadside, where the range rate is zero, within 6 s and at up to 15 m/s."""
    start = _place(rng)
    speed = rng.uniform(max(1, abs(start.real) / 6), 15)
    return _scene(rng, start, -math.copysign(speed, start.real))


def leaving(rng: Generator) -> Scenario:
    """Out of the radar's range, at 5 to 15 m/s and within 45 degrees of straight away."""
    start = _place(rng)
    turn = cmath.rect(rng.uniform(5, 15), math.radians(rng.uniform(-45, 45)))
    return _scene(rng, start, start / abs(start) * turn)


def blockage(rng: Generator) -> Scenario:
    """At up to 5 m/s, and blocked by 25 dB for 0.5 s. A reflector's path is 6 to 14 dB down."""
    while True:
        scene = _scene(rng, _place(rng), _any_way(rng, 0, 5))
        event = Blockage(start_s=rng.uniform(1, 3), duration_s=0.5, loss_db=25)
        slots = math.ceil((event.start_s + event.duration_s + RECOVERY_S) / scene.timing.slot_s)
        if slots <= scene.slots:
            mirror = Reflector(as_pair(_place(rng, 5, 25)), rng.uniform(6, 14))
            return replace(
                scene, slots=slots, blockage=(event,), reflector=(mirror,), multipath=Multipath()
            )


FAMILIES: dict[str, Callable[[Generator], Scenario]] = {
    family.__name__: family for family in (radial, still, lateral, car, crossing, leaving, blockage)
}


def _scene(rng: Generator, start: complex, velocity: complex, clutter: int = 2) -> Scenario:
    scene = Scenario(
        link=Link(snr_db=rng.uniform(-10, 10)),
        radar=Radar(snr_db=rng.uniform(0, 20)),
        multipath=Multipath(count=1),
        user=(_mover(start, velocity),),
        clutter=tuple(
            Clutter(as_pair(_place(rng, 8, 40)), rng.uniform(-5, 10)) for _ in range(clutter)
        ),
    )
    path = geometry.position(scene.user[0], np.arange(scene.slots) * scene.timing.slot_s)
    outside = np.abs(np.arctan2(path.real, path.imag)) > math.radians(scene.codebook.span_deg)
    return replace(scene, slots=int(outside.argmax())) if outside.any() else scene


def _place(rng: Generator, near_m: float = 10, far_m: float = 30) -> complex:
    return cmath.rect(rng.uniform(near_m, far_m), math.radians(90 - rng.uniform(-60, 60)))


def _either_way(rng: Generator, slow_mps: float, fast_mps: float) -> complex:
    return complex(rng.uniform(slow_mps, fast_mps) * rng.choice([-1, 1]))


def _any_way(rng: Generator, slow_mps: float, fast_mps: float) -> complex:
    return cmath.rect(rng.uniform(slow_mps, fast_mps), rng.uniform(-math.pi, math.pi))


def _mover(start: complex, velocity: complex) -> Mover:
    return Mover(position_m=as_pair(start), velocity_mps=as_pair(velocity))
