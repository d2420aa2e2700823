"""The ``virtual-board`` back end: ``pynq`` and the board's driver, on the Verilated kernels."""

from pathlib import Path

from beamscout.backends.board import Board, import_pynq, load_overlay

BITFILE = str(Path(__file__).with_name("virtual.bit"))


def open_virtual_board() -> Board:
    """Make a fresh virtual board. ``pynq``'s active device stays as it is."""
    import_pynq("virtual-board")
    from beamscout.backends.virtual_board.device import VirtualDevice

    return Board("virtual-board", load_overlay(BITFILE, VirtualDevice()))
