"""The alignment policies by name, and the paper's own."""

import inspect
import runpy
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeAlias

from beamscout.align.scout import Scout
from beamscout.align.station import Maker, Station
from beamscout.bandits.kl_ucb import KlUcb
from beamscout.bandits.lucb import Lucb
from beamscout.bandits.policy import Action, Policy, Request
from beamscout.bandits.scan import Scan
from beamscout.bandits.thompson import Thompson
from beamscout.bandits.ucb import Ucb
from beamscout.bandits.uniform import Uniform
from beamscout.errors import InputError
from beamscout.radar import Sweep
from beamscout.radar.candidates import moving_beams


class UcbIsac(Ucb):
    """The paper's Algorithm 2: sweep once, then run UCB1 on the beams in which something moved.

    As published, it never looks again, and it stays idle if the radar saw no mover.
    """

    _swept = False

    def choose(self, slot: int) -> Action:
        return self._next if self._swept else Request.SWEEP

    def sensed(self, sweep: Sweep) -> None:
        self._swept = True
        self.restart(moving_beams(sweep))


def sector_sweep(station: Station) -> Policy:
    """Return ``Scan`` with the period and the drop that did best on traces, or at such a probe."""
    if station.elements is None:
        return Scan(station, period=250, drop_db=3.0)
    if station.probe_s < station.slot_s / 8:
        return Scan(station, period=25, drop_db=2.0)
    return Scan(station, period=4000, drop_db=13.0)


#: None stands for the oracle, which alone reads the truth.
PolicyMaker: TypeAlias = Maker | None

#: Policies as a caller gives them: names, or makers by name.
Policies: TypeAlias = Iterable[str] | Mapping[str, PolicyMaker]

POLICIES: dict[str, PolicyMaker] = {
    "scout": Scout,
    "scout-no-radar": partial(Scout, radar=False),
    "sweep": sector_sweep,
    "thompson": Thompson,
    "kl-ucb": KlUcb,
    "ucb-isac": UcbIsac,
    "ucb": Ucb,
    "lucb": Lucb,
    "random": Uniform,
    "oracle": None,
}
DEFAULT = "scout"


def find_policy(name: str) -> PolicyMaker:
    """Return the built-in policy ``name``, or for ``FILE.py:CLASS`` that class of that file."""
    if name in POLICIES:
        return POLICIES[name]
    file, _, member = (name, "", "") if name.endswith(".py") else name.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(
            f"policy: there is no {name!r}; choose from {', '.join(POLICIES)}, "
            "or give your own as FILE.py:CLASS"
        )
    if not Path(file).is_file():
        raise InputError(f"{file}: no such file; give the policy as FILE.py:CLASS")
    # As under `python FILE.py`, it can import the modules beside it.
    if (folder := str(Path(file).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    # An error inside the user's code keeps its traceback, which is what its author needs.
    found = {
        key: value
        for key, value in runpy.run_path(file).items()
        if isinstance(value, type) and issubclass(value, Policy) and value is not Policy
    }
    if member not in found:
        choices = ", ".join(f"{Path(file).name}:{key}" for key in found)
        cure = f"choose from {choices}" if found else "derive a class from Policy"
        problem = f"there is no policy {member!r}" if member else "no class is named"
        raise InputError(f"{file}: {problem}; {cure}")
    if missing := sorted(found[member].__abstractmethods__):
        raise InputError(f"{name}: it has no method {missing[0]}; add one")
    try:
        inspect.signature(found[member]).bind("station")
    except TypeError as error:
        raise InputError(f"{name}: {error}; write __init__(self, station)") from error
    return found[member]


def find_policies(policies: Policies) -> dict[str, PolicyMaker]:
    """Return the makers by name."""
    if isinstance(policies, Mapping):
        return dict(policies)
    return {
        name: find_policy(name) for name in ([policies] if isinstance(policies, str) else policies)
    }
