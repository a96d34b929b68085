"""Erasing who somebody is. Their judgments stay, and so do the κ and labels that rest on them."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from annotation.models import Batch, EditorEvent, Lease, Participant
from annotation.models.campaigns import new_key
from annotation.models.participants import new_pseudonym
from annotation.services import assignment, joining
from kpa_server.accounts import mentions
from kpa_server.accounts.models import User
from mining.errors import InputError

Source = Participant.Source


@dataclass(frozen=True)
class Identity:
    """All the records of one person, or of several."""

    accounts: list[User]
    participants: list[Participant]

    @property
    def names(self) -> list[str]:
        """What a note may call them."""
        ids = (it.external_id for it in self.participants if it.source != Source.COLLEAGUE)
        found = {*_account_names(self.accounts), *ids}
        return sorted(name for name in found if len(name) >= mentions.SHORTEST)


def find(accounts: Iterable[User] = (), participants: Iterable[Participant] = ()) -> Identity:
    """These, and whoever is the same person in another campaign."""
    chosen = list(participants)
    users = {*accounts, *(it.user for it in chosen if it.user)}
    same = Q(pk__in=[it.pk for it in chosen]) | Q(user__in=users)
    # A name in a file means nothing in another file, unless it is a platform's id or an account's.
    for source in set(Source.values) - {Source.IMPORTED, Source.SIMULATED}:
        ids = [it.external_id for it in chosen if it.source == source]
        same |= Q(source=source, external_id__in=ids)
    known = [it.external_id for it in chosen if it.source in Participant.PLATFORMS]
    same |= Q(source=Source.IMPORTED, external_id__in=[*known, *(it.username for it in users)])
    found = Participant.objects.filter(same).select_related("campaign").order_by("campaign", "pk")
    return Identity(sorted(users, key=str), list(found))


@transaction.atomic
def erase(identity: Identity, names: Collection[str], by: User) -> None:
    """`names` are also taken out of whatever anyone has written."""
    if by in identity.accounts:
        raise InputError("You cannot erase your own account. Ask another admin.")
    _end_sessions(identity)
    for participant in identity.participants:
        _anonymise(participant)
    _forget_sign_ins(_account_names(identity.accounts))
    _entries_on(identity.accounts).delete()
    EditorEvent.objects.filter(user__in=identity.accounts).update(username=mentions.ERASED)
    for account in identity.accounts:
        account.delete()
    mentions.remove([*names, *(it.pseudonym for it in identity.participants)])


def _anonymise(participant: Participant) -> None:
    with assignment.locked(participant.campaign_id):
        Participant.objects.filter(pk=participant.pk).update(
            user=None,
            # No link can carry an id with a space, so nobody can take up this record.
            external_id=f"erased {secrets.token_hex(8)}",
            # A pay report that was downloaded says whose the old one is.
            pseudonym=new_pseudonym(),
        )
        assignment.release(Lease.objects.filter(batch__participant=participant))
        for pk in participant.batches.values_list("pk", flat=True):
            cleared = {"session_id": "", "study_id": "", "expires": None}
            Batch.objects.filter(pk=pk).update(key=new_key(), **cleared)
        # These are about them, in whatever words.
        participant.changes.filter(automatic=False).update(reason=mentions.ERASED)


def _end_sessions(identity: Identity) -> None:
    accounts = {str(it.pk) for it in identity.accounts}
    batches = Batch.objects.filter(participant__in=identity.participants)
    browsers = {it.external_id for it in identity.participants}
    browsers.update(batches.values_list("session_id", flat=True))
    for session in list(Session.objects.all()):
        held = session.get_decoded()
        if held.get("_auth_user_id") in accounts or held.get(joining.BROWSER) in browsers:
            session.delete()


def _forget_sign_ins(names: Collection[str]) -> None:
    others = User.objects.exclude(username__in=names).values("username")
    theirs = Q(lowered__in=[name.lower() for name in names]) | Q(username__in=names)
    places = AccessLog.objects.filter(username__in=names).values("ip_address")
    # A name that nobody has, tried from their address, may be their own mistyped.
    for log in (AccessAttempt, AccessFailureLog, AccessLog):
        rows = log.objects.alias(lowered=Lower("username")).exclude(username__in=others)
        rows.filter(theirs if log is AccessLog else theirs | Q(ip_address__in=places)).delete()


def _account_names(accounts: Collection[User]) -> set[str]:
    """With those that they had before, unless somebody else has taken one."""
    earlier = set(_entries_on(accounts).values_list("object_repr", flat=True))
    taken = set(User.objects.filter(username__in=earlier).values_list("username", flat=True))
    return {it.username for it in accounts} | (earlier - taken)


def _entries_on(accounts: Collection[User]) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(User)
    return LogEntry.objects.filter(content_type=kind, object_id__in=[str(it.pk) for it in accounts])
