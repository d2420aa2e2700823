"""Studies: a grid of settings, policies and seeds, run on local cores or on a Dask cluster."""

from beamscout.study.results import Results
from beamscout.study.run import sweep
from beamscout.study.schema import SHIPPED, Study, load_study

__all__ = ["SHIPPED", "Results", "Study", "load_study", "sweep"]
