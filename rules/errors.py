"""The one exception that means "the user can fix this"."""


class InputError(ValueError):
    """Bad input. The message names the file or value and the cause; commands exit with status 2."""
