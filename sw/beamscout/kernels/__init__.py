"""The golden model: one spec, and each kernel in floating point and bit-true form."""
