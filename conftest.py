"""Fixtures for both test trees."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir():
    """The folder of third-party measurements, which cannot ship with the project."""
    if not os.environ.get("BEAMSCOUT_DATA"):
        pytest.skip("BEAMSCOUT_DATA does not name the folder of measured data")
    return Path(os.environ["BEAMSCOUT_DATA"]).resolve()
