"""The one kind of error whose message is written for the user."""


class InputError(Exception):
    """Something the user gave cannot be used. The message names the cause and the fix."""


class ConflictError(InputError):
    """Someone else changed the same thing first. The API answers 409."""
