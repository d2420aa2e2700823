"""Link configuration for vehicles, from listening to their own radars."""
