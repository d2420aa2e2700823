"""Jobs for the kernels, each with the answer that the bit-true model gives."""
