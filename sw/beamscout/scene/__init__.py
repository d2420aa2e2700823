"""The simulated world: a scenario's schema, its paths, its link and its echoes."""
