"""Verification of the RTL: jobs with known answers, cocotb benches, and the tools round them."""
