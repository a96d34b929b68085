"""The one kind of error whose message is written for the user."""


class InputError(Exception):
    """Something the user gave cannot be used. The message names the cause and the fix."""


class ConflictError(InputError):
    """Someone else changed the same thing first. The API answers 409."""


class StorageError(InputError):
    """S3 did not answer, or refused. The same work may succeed later."""


class Cancelled(InputError):  # noqa: N818
    """Raised by a job's Progress once the work is no longer wanted."""
