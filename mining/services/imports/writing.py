"""Comparing read reviews with the stored ones, and writing what is new."""

import datetime
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db import transaction

from mining.formats.reviews import ID_PREFIX, LONG_TEXT, NAME_CHARACTERS, ReadReview
from mining.models import Business, Holding, Import, Review
from mining.models.reviews import SOURCE
from mining.services.bulk import STATEMENT_VALUES, batched, insert_rows
from mining.services.imports import revisions

BATCH_REVIEWS = 4000
_WRITTEN = (
    "business",
    "filed_under",
    "origin",
    "key",
    "digest",
    "text",
    "stars",
    "date",
    "date_precision",
    "live",
    "extras",
)


class Version(NamedTuple):
    id: int
    source: int
    origin_id: int | None
    key: str
    digest: int
    text: str
    stars: float | None
    date: datetime.date | None
    date_precision: str
    live: bool
    extras: dict[str, str]


class Writer:
    """Writes an import's rows, which stay hidden until `publish` and the change of its status."""

    def __init__(self, record: Import) -> None:
        self.record = record
        domain = record.domain
        self.businesses = dict(domain.businesses.values_list("key", "pk"))
        self.homes: dict[int, int | None] = dict(domain.businesses.values_list("pk", "merged_into"))
        self.names = set(domain.businesses.values_list("name", flat=True))
        renamed = domain.businesses.filter(renamed=True).values_list("key", "name", "pk")
        self.unnamed = (self.names & self.businesses.keys()) - {key for key, *_ in renamed}
        self.renamed = {name.casefold(): self.homes[pk] or pk for _, name, pk in renamed}
        self.enriched: dict[str, list[int]] = defaultdict(list)
        """The stored reviews that gain or change a kept column, by their new extras as JSON."""
        done = domain.imports.filter(status=Import.Status.DONE).values_list("pk", flat=True)
        self.origins = {*done, record.pk, None}
        self.superseded: set[int] = set()
        self.named: dict[int, str] = {}
        self.stored_before = set(self.businesses)
        self.grown: set[int] = set()
        """The stored businesses that gained reviews without an id."""

    def write(self, reviews: Iterable[ReadReview], kept: Mapping[str, str]) -> None:
        """Write one file's reviews, among which no key and no digest repeats.

        `kept` gives the domain's name for each of its kept columns.
        """
        earlier = set(self.businesses)
        for batch in batched(reviews, BATCH_REVIEWS):
            self._add_businesses(batch)
            stored = self._stored([review for review in batch if review.business_key in earlier])
            rows, held = [], []
            for review in batch:
                versions = stored.get(review, ())
                extras = {kept[column]: cell for column, cell in review.extras}
                if not versions:
                    self.record.added += 1
                    rows.append(self._row(review, extras))
                    if review.business_key in self.stored_before and not _has_id(review):
                        self.grown.add(self.businesses[review.business_key])
                elif same := _same(review, versions):
                    self.record.unchanged += 1
                    held.append((self.record.pk, same.id))
                    if extras.items() - same.extras.items():
                        self.enriched[json.dumps(same.extras | extras)].append(same.id)
                else:
                    self.record.updated += 1
                    self.superseded.update(version.id for version in versions if version.live)
                    old = versions[0]
                    rows.append(self._row(_edited(review, old), old.extras | extras))
            insert_rows(Review, _WRITTEN, rows)
            insert_rows(Holding, ("record", "review"), held)

    def link_revisions(self) -> None:
        """Call it after the last file, when it is known which stored reviews no file brought."""
        grown = {pk: self.homes.get(pk) or pk for pk in self.grown}
        for batch in batched(revisions.find(self.record, grown), BATCH_REVIEWS):
            with transaction.atomic():
                for old, new in batch:
                    dated = new if new.date else old
                    Review.objects.filter(pk=new.id).update(
                        key=old.key,
                        stars=new.stars or old.stars,
                        date=dated.date,
                        date_precision=dated.date_precision,
                        extras=json.loads(old.kept) | json.loads(new.kept),
                    )
            self.superseded.update(old.id for old, _ in batch)
            self.record.added -= len(batch)
            self.record.updated += len(batch)

    def publish(self) -> None:
        """Call it in the transaction that marks the import as done."""
        for ids in batched(self.superseded, STATEMENT_VALUES):
            Review.objects.filter(pk__in=ids).update(live=False)
        for extras, enriched in self.enriched.items():
            for ids in batched(enriched, STATEMENT_VALUES):
                Review.objects.filter(pk__in=ids).update(extras=json.loads(extras))
        named = [Business(pk=pk, name=name) for pk, name in self.named.items()]
        Business.objects.bulk_update(named, ["name"], batch_size=200)

    def _row(self, review: ReadReview, extras: dict[str, str]) -> tuple[Any, ...]:
        source = self.businesses[review.business_key]
        home = self.homes.get(source)
        return (
            home or source,
            home and source,
            self.record.pk,
            review.key,
            review.digest,
            review.text,
            review.stars,
            review.date and review.date.isoformat(),
            review.date_precision,
            True,
            json.dumps(extras) if extras else "{}",
        )

    def _add_businesses(self, batch: list[ReadReview]) -> None:
        names = {review.business_key: review.business for review in reversed(batch)}
        new = [
            Business(
                domain_id=self.record.domain_id,
                key=key,
                name=names[key] if key in self.renamed else self._free_name(names[key], key),
                # A file that has caught up with an analyst's name means that business.
                merged_into_id=self.renamed.get(key),
            )
            for key in dict.fromkeys(review.business_key for review in batch)
            if key not in self.businesses
        ]
        self.businesses.update((b.key, b.pk) for b in Business.objects.bulk_create(new))
        self.homes.update((b.pk, b.merged_into_id) for b in new)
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
        found = Review.objects.filter(**{f"{field}__in": values}).annotate(source=SOURCE)
        rows = found.values_list(*Version._fields)
        versions = defaultdict(list)
        for version in sorted(map(Version._make, rows), reverse=True):
            if version.origin_id in self.origins:
                versions[version.source, getattr(version, field)].append(version)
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
