"""When to tell a reader that a question went unanswered."""

from ..selection.results import Result

_LIKELY = 0.25


def seems_unanswered(result: Result) -> bool:
    """Only a model that judges relevance can say so."""
    return "relevance" in result and (result["relevance"] < _LIKELY or not result["sentences"])
