"""Tables, progress bars and plots. Only the ``*_plots`` modules and ``style`` load Matplotlib."""
