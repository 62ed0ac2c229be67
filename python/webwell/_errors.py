"""The exceptions. A failed fetch or search is not one: it is a result whose `error` is set."""

from __future__ import annotations


class WebwellError(Exception):
    """A failure with one of Webwell's codes. A filter raises it to refuse a call."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class OptionError(WebwellError, ValueError):
    """An option or a settings file is unknown or malformed. The message names it."""


def invalid_option(name: str, cause: str) -> OptionError:
    return OptionError("INVALID_CONFIG", f"option `{name}`: {cause}")
