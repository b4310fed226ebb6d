"""The errors that flaneur raises on purpose. Each message names the cause and the fix."""


class FlaneurError(Exception):
    """The base of the errors below."""


class InputError(FlaneurError, ValueError):
    """A parameter or a file cannot be used as it is."""


class ModelError(FlaneurError):
    """A model could not be reached, or gave no usable answer. Nothing was stored for that call."""


class UnusableReply(ModelError):
    """The model answered, on every try, with something other than what was asked for."""


class NotRecorded(FlaneurError):
    """`mode="replay"` met a call that no journal holds."""


class CapReached(FlaneurError):
    """The next call would pass `max_calls` or `budget_usd`. Finished calls are in the journal."""


class Unavailable(FlaneurError):
    """A download, an imagery service or the disk cannot be used at present."""
