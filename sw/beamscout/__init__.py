"""Radar-aided beam alignment at 60 GHz, with bit-true FPGA kernels."""

__version__ = "0.1.0"
