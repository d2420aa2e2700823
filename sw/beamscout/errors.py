"""The errors that beamscout reports to its user as one line."""


class InputError(ValueError):
    """A file, setting or argument is wrong. The message names the cause and the cure."""


class BackendError(RuntimeError):
    """A back end cannot be built, or its kernels failed a job."""
