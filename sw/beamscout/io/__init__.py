"""Files in and out: captures, TOML settings and results."""
