"""Short ways to curate a draft."""

from annotation.services.editor import drafts, editing, review
from annotation.services.editor.commands import Command
from annotation.services.editor.entries import kept, load


def started(domain, user):
    return drafts.start(domain, user, domain.analysis.key_point_set)


def id_of(draft, text):
    return next(row["id"] for row in draft.entries if row["text"] == text)


def texts(draft):
    draft.refresh_from_db()
    return [point.text for point in kept(load(draft.entries))]


def edit(draft, user, action, *chosen, seen=None, **more):
    """An edit of the key points with these texts."""
    command = Command(action, [id_of(draft, text) for text in chosen], **more)
    editing.apply(draft, user, command, draft.revision if seen is None else seen)


def approve(draft, author, reviewer):
    review.submit(draft, author, draft.revision)
    review.approve(draft, reviewer, draft.revision)
