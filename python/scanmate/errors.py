"""The exceptions, and which error code raises which."""


class Error(Exception):
    """The base of scanmate's own exceptions. `code` is as in the JSON output."""

    code = "error"


class UnreadableError(Error):
    """The input is damaged, locked, or of a kind that is not read."""

    code = "unreadable"


class TooLargeError(Error):
    """The input is past one of the limits."""

    code = "too_large"


class OptionError(Error, ValueError):
    """An option makes no sense, or does not fit the input."""

    code = "invalid"


_BY_CODE: dict[str, type[Exception]] = {
    "not_found": FileNotFoundError,
    "io": OSError,
    **{kind.code: kind for kind in (UnreadableError, TooLargeError, OptionError)},
}


def exception(code: str, message: str) -> Exception:
    """The exception for an error of the JSON output."""
    if code in _BY_CODE:
        return _BY_CODE[code](message)
    error = Error(message)
    error.code = code
    return error
