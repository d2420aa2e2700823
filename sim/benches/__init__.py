"""cocotb benches, one module a top. ``sim.runner`` builds and runs them."""
