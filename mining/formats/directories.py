"""A file that lists businesses, such as Yelp's, which names and filters another file's reviews."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mining.errors import InputError
from mining.formats import limits, names
from mining.formats.cleaning import clean_id, clean_name
from mining.formats.headers import Row

CELL_CHARACTERS = 2000


def directory_key(columns: Sequence[str]) -> str:
    """The column of ids, if these are the columns of a list of businesses."""
    if any(map(names.is_text, columns)) or "name" not in map(names.squash, columns):
        return ""
    return next(filter(names.business_id_rank, columns), "")


def check_businesses(count: int) -> None:
    if count > limits.BUSINESSES:
        raise InputError(
            f"The file has more than {limits.BUSINESSES:,} businesses. Split it, or check which "
            "column names them."
        )


class Directory:
    """Memory grows with the businesses, of which Yelp has 150,000, and not with the reviews."""

    def __init__(self) -> None:
        self.entries: dict[str, tuple[str, str, str]] = {}
        self.categories: Counter[str] = Counter()
        self._names: Counter[str] = Counter()

    def add(self, rows: Iterable[Row], key: str) -> None:
        for row in rows:
            cells = {names.squash(c): v[:CELL_CHARACTERS] for c, v in row.items() if "." not in c}
            name = clean_name(cells.get("name", ""))
            place = ", ".join(
                filter(None, (clean_name(cells.get(c, "")) for c in ("address", "city")))
            )
            listed = cells.get("categories") or cells.get("category", "")
            self.entries[clean_id(row.get(key, ""))] = (name, place, listed)
            self.categories.update(_split(listed))
            self._names[name] += 1
            check_businesses(len(self.entries))

    def name(self, key: str) -> str:
        """With its address where a chain has several branches."""
        name, place, _ = self.entries.get(key, ("", "", ""))
        return f"{name} ({place or key})" if name and self._names[name] > 1 else name

    def within(self, categories: Sequence[str]) -> set[str]:
        """The ids of the businesses in any of the categories."""
        if not self.entries:
            raise InputError("To choose a category, give the business file with the review file.")
        known = {category.casefold() for category in self.categories}
        for category in categories:
            if category.casefold() not in known:
                common = ", ".join(name for name, _ in self.categories.most_common(10))
                raise InputError(f"No business is in “{category}”. Common categories: {common}.")
        wanted = {category.casefold() for category in categories}
        return {
            key
            for key, (_, _, listed) in self.entries.items()
            if not wanted.isdisjoint(_split(listed.casefold()))
        }


def _split(listed: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;\n]", listed) if part.strip()]
