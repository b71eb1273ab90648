"""The exceptions that stand for the library's statuses."""


class Error(Exception):
    """The base of hmmeda's own exceptions."""


class ArgumentError(Error, ValueError):
    """A value that the call cannot take, such as a solution outside the space."""


class OptionError(ArgumentError, TypeError):
    """An unknown option, or a value outside its range."""


class FormatError(Error, ValueError):
    """A file's content is wrong."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class LimitError(ArgumentError):
    """The input is past a documented limit."""


class UnsupportedError(ArgumentError):
    """The algorithm cannot serve this space or constraint."""


class InfeasibleError(Error, ValueError):
    """The constraints conflict, or no feasible solution was found."""


class JournalError(Error, ValueError):
    """The journal is another search's, damaged or in use."""


class NoValueError(Error, RuntimeError):
    """No evaluation has given a finite value."""
