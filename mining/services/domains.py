"""Creating, finding and locking domains."""

import unicodedata
from itertools import count

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from mining.errors import ConflictError, InputError
from mining.models import Domain

NAME_CHARACTERS = 100
# Addresses under domains/ that are pages of their own.
RESERVED_SLUGS = frozenset({"new"})


def find(name: str) -> Domain | None:
    # SQLite's case-insensitive comparison knows only ASCII.
    wanted = _valid(name).casefold()
    return next((d for d in Domain.objects.all() if d.name.casefold() == wanted), None)


def get_or_create(name: str, sandbox: bool = False) -> Domain:
    with transaction.atomic():
        return find(name) or create(name, sandbox)


def create(name: str, sandbox: bool = False) -> Domain:
    name = _valid(name)
    taken = InputError(f"There is already a domain called “{name}”. Choose another name.")
    try:
        with transaction.atomic():
            if find(name):
                raise taken
            return Domain.objects.create(name=name, slug=_free_slug(name), sandbox=sandbox)
    except IntegrityError:
        raise taken from None


def lock(domain: Domain) -> Domain:
    """The domain as it is now, which nobody else locks or deletes until the transaction ends.

    SQLite ignores the lock, but has only one writer anyway.
    """
    try:
        return Domain.objects.select_for_update(no_key=True).get(pk=domain.pk)
    except Domain.DoesNotExist:
        raise ConflictError(f"The domain “{domain}” has been deleted.") from None


def _valid(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= NAME_CHARACTERS or not name.isprintable():
        raise InputError(f"A domain needs a name of 1 to {NAME_CHARACTERS} printable characters.")
    return name


def _free_slug(name: str) -> str:
    base = slugify(name, allow_unicode=True)[:NAME_CHARACTERS] or "domain"
    taken = RESERVED_SLUGS | set(Domain.objects.values_list("slug", flat=True))
    slugs = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)
