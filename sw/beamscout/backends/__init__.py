"""The kernels on each back end, behind the one protocol of ``beamscout.backends.base``."""

from importlib import import_module
from typing import TYPE_CHECKING

from beamscout.errors import InputError

if TYPE_CHECKING:
    from beamscout.backends.base import Backend

#: Each back end's module and factory. They are imported on use, to keep start-up quick.
_FACTORIES = {
    "float": ("model", "FloatBackend"),
    "fixed": ("model", "FixedBackend"),
    "hls": ("hls", "open_hls"),
    "rtl": ("rtl", "open_rtl"),
    "board": ("board", "open_board"),
    "virtual-board": ("virtual_board", "open_virtual_board"),
}
NAMES = tuple(_FACTORIES)


def get_backend(name: str = "fixed") -> "Backend":
    """Open the back end called ``name``, building it first if it needs that."""
    if name not in _FACTORIES:
        raise InputError(f"there is no back end {name!r}; choose one of {', '.join(NAMES)}")
    module, factory = _FACTORIES[name]
    return getattr(import_module(f"{__name__}.{module}"), factory)()
