"""What a user can say about a file, and what the reader asks when it cannot tell."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from mining.errors import InputError

NO_COLUMN = "none"


@dataclass(frozen=True)
class Options:
    """Corrections to the reading. What is left empty is recognised."""

    text_columns: tuple[str, ...] = ()
    business_column: str = ""
    business_id_column: str = ""
    stars_column: str = ""
    date_column: str = ""
    id_column: str = ""
    scale: int = 0
    date_order: str = ""
    encoding: str = ""
    business: str = ""
    export_date: datetime.date | None = None
    categories: tuple[str, ...] = ()
    kept_columns: tuple[str, ...] = ()

    def updated(self, values: Mapping[str, Any]) -> "Options":
        """Take those of the values that are options, from a form, a command line or JSON."""
        known = {
            field.name: values[field.name] or field.default
            for field in fields(self)
            if field.name in values
        }
        for name, value in known.items():
            if isinstance(value, list):
                known[name] = tuple(value)
            elif name == "export_date" and isinstance(value, str):
                known[name] = datetime.date.fromisoformat(value)
        return replace(self, **known)  # type: ignore[arg-type]

    def as_json(self) -> dict[str, Any]:
        values = {**vars(self), "export_date": self.export_date and self.export_date.isoformat()}
        return {name: value for name, value in values.items() if value}


class Question(InputError):  # noqa: N818
    """The file can be read in more than one way, and only the user knows which is right."""

    def __init__(self, option: str, text: str, choices: Mapping[str, str]) -> None:
        self.option, self.text, self.choices = option, text, dict(choices)
        flag = option.removesuffix("s").replace("_", "-")
        super().__init__(f"{text} Answer with --{flag}, such as: {', '.join(choices)}.")
