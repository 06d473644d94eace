"""The exception that the library raises."""

import enum


class Status(enum.IntEnum):
    """The kinds of error, with the numbers of the C ABI. Running out of memory is a MemoryError."""

    INVALID_ARGUMENT = 1
    NOT_FOUND = 2
    ALREADY_EXISTS = 3
    PERMISSION_DENIED = 4
    IO_ERROR = 5
    DATA_LOSS = 6
    UNIMPLEMENTED = 7
    CANCELLED = 8
    INTERNAL = 11


class Error(Exception):
    """Bad input or a failed call. The message names the cause and the place."""

    __module__ = "textmill"

    def __init__(self, message: str, status: Status = Status.INVALID_ARGUMENT) -> None:
        super().__init__(message)
        self.status = status
