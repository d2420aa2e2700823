"""Waveforms, arrays and link models."""
