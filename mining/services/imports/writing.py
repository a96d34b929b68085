"""Comparing read reviews with the stored ones, and writing what is new."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import transaction

from mining.formats.reviews import ID_PREFIX, LONG_TEXT, NAME_CHARACTERS, ReadReview
from mining.models import Business, Holding, Import, Review
from mining.services.bulk import STATEMENT_VALUES, batched, insert_rows
from mining.services.imports import revisions

BATCH_REVIEWS = 4000
_WRITTEN = (
    "business",
    "origin",
    "key",
    "digest",
    "text",
    "stars",
    "date",
    "date_precision",
    "live",
)


class Version(NamedTuple):
    id: int
    business_id: int
    origin_id: int | None
    key: str
    digest: int
    text: str
    stars: float | None
    date: datetime.date | None
    date_precision: str
    live: bool


class Writer:
    """Writes an import's rows, which stay hidden until `publish` and the change of its status."""

    def __init__(self, record: Import) -> None:
        self.record = record
        domain = record.domain
        self.businesses = dict(domain.businesses.values_list("key", "pk"))
        self.names = set(domain.businesses.values_list("name", flat=True))
        self.unnamed = self.names & self.businesses.keys()
        done = domain.imports.filter(status=Import.Status.DONE).values_list("pk", flat=True)
        self.origins = {*done, record.pk, None}
        self.superseded: set[int] = set()
        self.named: dict[int, str] = {}
        self.stored_before = set(self.businesses)
        self.grown: set[int] = set()
        """The stored businesses that gained reviews without an id."""

    def write(self, reviews: Iterable[ReadReview]) -> None:
        """Write one file's reviews, among which no key and no digest repeats."""
        earlier = set(self.businesses)
        for batch in batched(reviews, BATCH_REVIEWS):
            self._add_businesses(batch)
            stored = self._stored([review for review in batch if review.business_key in earlier])
            rows, held = [], []
            for review in batch:
                versions = stored.get(review, ())
                if not versions:
                    self.record.added += 1
                    rows.append(self._row(review))
                    if review.business_key in self.stored_before and not _has_id(review):
                        self.grown.add(self.businesses[review.business_key])
                elif same := _same(review, versions):
                    self.record.unchanged += 1
                    held.append((self.record.pk, same.id))
                else:
                    self.record.updated += 1
                    self.superseded.update(version.id for version in versions if version.live)
                    rows.append(self._row(_edited(review, versions[0])))
            insert_rows(Review, _WRITTEN, rows)
            insert_rows(Holding, ("record", "review"), held)

    def link_revisions(self) -> None:
        """Call it after the last file, when it is known which stored reviews no file brought."""
        for batch in batched(revisions.find(self.record, self.grown), BATCH_REVIEWS):
            with transaction.atomic():
                for old, new in batch:
                    dated = new if new.date else old
                    Review.objects.filter(pk=new.id).update(
                        key=old.key,
                        stars=new.stars or old.stars,
                        date=dated.date,
                        date_precision=dated.date_precision,
                    )
            self.superseded.update(old.id for old, _ in batch)
            self.record.added -= len(batch)
            self.record.updated += len(batch)

    def publish(self) -> None:
        """Call it in the transaction that marks the import as done."""
        for ids in batched(self.superseded, STATEMENT_VALUES):
            Review.objects.filter(pk__in=ids).update(live=False)
        named = [Business(pk=pk, name=name) for pk, name in self.named.items()]
        Business.objects.bulk_update(named, ["name"], batch_size=200)

    def _row(self, review: ReadReview) -> tuple[Any, ...]:
        return (
            self.businesses[review.business_key],
            self.record.pk,
            review.key,
            review.digest,
            review.text,
            review.stars,
            review.date and review.date.isoformat(),
            review.date_precision,
            True,
        )

    def _add_businesses(self, batch: list[ReadReview]) -> None:
        names = {review.business_key: review.business for review in reversed(batch)}
        new = [
            Business(
                domain_id=self.record.domain_id, key=key, name=self._free_name(names[key], key)
            )
            for key in dict.fromkeys(review.business_key for review in batch)
            if key not in self.businesses
        ]
        self.businesses.update((b.key, b.pk) for b in Business.objects.bulk_create(new))
        for key in self.unnamed & names.keys():
            if names[key].casefold() != key.casefold():
                self.named[self.businesses[key]] = names[key]

    def _free_name(self, name: str, key: str) -> str:
        name = f"{name} ({key})"[:NAME_CHARACTERS] if name in self.names else name
        self.names.add(name)
        return name

    def _stored(self, batch: list[ReadReview]) -> dict[ReadReview, list[Version]]:
        """The versions of each review, newest first: found by its key, else by its content."""
        by_key = self._versions("key", [review.key for review in batch])
        found = {r: by_key[self.businesses[r.business_key], r.key] for r in batch}
        unknown = [review for review in batch if not found[review]]
        by_digest = self._versions("digest", [review.digest for review in unknown])
        for review in unknown:
            found[review] = [
                version
                for version in by_digest[self.businesses[review.business_key], review.digest]
                if len(review.text) >= LONG_TEXT or not _other_id(review, version)
            ]
        return found

    def _versions(self, field: str, values: list[Any]) -> dict[tuple[int, Any], list[Version]]:
        # Filtering by domain here would tempt the planner away from this column's index.
        rows = Review.objects.filter(**{f"{field}__in": values}).values_list(*Version._fields)
        versions = defaultdict(list)
        for version in sorted(map(Version._make, rows), reverse=True):
            if version.origin_id in self.origins:
                versions[version.business_id, getattr(version, field)].append(version)
        return versions


def _has_id(review: ReadReview | Version) -> bool:
    return review.key.startswith(ID_PREFIX)


def _other_id(review: ReadReview, version: Version) -> bool:
    return _has_id(review) and _has_id(version) and review.key != version.key


def _same(review: ReadReview, versions: Iterable[Version]) -> Version | None:
    """The version that the review adds nothing to. An older export thus never reverts an edit."""
    versions = list(versions)
    for version in versions:
        dated = review.date in (None, version.date) or (review.relative and version.date)
        if _other_id(review, version) or (
            dated
            and review.stars in (None, version.stars)
            and (review.text == version.text or review.digest == version.digest)
        ):
            return version
    return None if any(version.live for version in versions) else versions[0]


def _edited(review: ReadReview, old: Version) -> ReadReview:
    """The new version, with what the old one knew and this export does not."""
    if old.date and (review.date is None or review.relative):
        review = review._replace(date=old.date, date_precision=old.date_precision)
    return review._replace(key=old.key, stars=review.stars or old.stars)
