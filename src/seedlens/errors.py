"""The one exception that users see without a traceback."""


class InputError(ValueError):
    """Bad input. The message says what is wrong, where, and how to fix it."""
