"""Load a scenario from a file, or one of the shipped ones by name."""

from pathlib import Path

from beamscout import scene
from beamscout.errors import InputError
from beamscout.io.toml import read_toml
from beamscout.scene.scenario import Scenario


def shipped_scenarios() -> dict[str, Path]:
    folder = Path(scene.__file__).parent / "shipped"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_scenario(source: str | Path) -> Scenario:
    """Return the scenario in the TOML file ``source``, or else the shipped one of that name."""
    path, shipped = Path(source), shipped_scenarios()
    if not path.is_file() and str(source) in shipped:
        path = shipped[str(source)]
    if not path.is_file():
        raise InputError(f"{source}: no such file; give a TOML file or one of {', '.join(shipped)}")
    return read_toml(path, Scenario)
