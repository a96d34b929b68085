"""What no request may hold, whichever field it is in."""

import math
import re
from collections.abc import Mapping

from mining.errors import InputError
from mining.formats import limits

WHOLE_NUMBERS = range(-(2**63), 2**63)
# PostgreSQL refuses the first, and nothing can store half of a character.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check(value: object, field: str = "", depth: int = 0) -> None:
    """Of parsed JSON, or of a form's or a query string's lists of values."""
    if isinstance(value, Mapping | list):
        if depth >= limits.NESTING:
            raise too_deep()
        if isinstance(value, Mapping):
            for name, item in value.items():
                check(name)
                check(item, name, depth + 1)
        else:
            for item in value:
                check(item, field, depth + 1)
    elif fault := _fault(value):
        raise InputError(f"“{field[:50]}” {fault}" if field else f"A name or value {fault}")


def too_deep() -> InputError:
    return InputError(f"The JSON is nested more than {limits.NESTING} deep. Flatten it.")


def _fault(value: object) -> str:
    match value:
        case str() if len(value) > limits.TEXT_CHARACTERS:
            return f"has more than {limits.TEXT_CHARACTERS:,} characters. Shorten it."
        case str() if _UNSTORABLE.search(value):
            return "holds a NUL or half of a character. Remove it."
        case int() if value not in WHOLE_NUMBERS:
            return "is too large a number."
        case float() if not math.isfinite(value):
            return "is too large a number."
    return ""
