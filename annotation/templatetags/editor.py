"""What a domain's other pages show of the editor, and how an edit's effect reads."""

from django import template

from annotation.services.editor import drafts, remine
from annotation.services.editor.effects import Report
from annotation.services.evidence.answers import Change, Move

register = template.Library()

register.simple_tag(drafts.current, name="open_draft")
register.simple_tag(remine.waiting, name="waiting_remine")


@register.filter
def name_of(report: Report, key_point: int | None) -> str:
    return "no key point" if key_point is None else f"“{report.names[key_point]}”"


@register.filter
def own_changes(report: Report) -> list[tuple[int, Change]]:
    """What an edit of one key point does to that one."""
    changes = report.effect.changes
    return [(pk, changes[pk]) for pk in report.edited if len(report.edited) == 1 and pk in changes]


@register.filter
def route(report: Report, move: Move) -> str:
    """Where sentences go, without naming a key point that the line above has just named."""
    source, target = name_of(report, move.source), name_of(report, move.target)
    if report.edited == [move.target]:
        return f"from {source}"
    return f"to {target}" if report.edited == [move.source] else f"from {source} to {target}"


@register.filter
def coverage_change(report: Report) -> str:
    # Of the rounded figures, so that it agrees with those beside it.
    before, after = report.effect.coverage_before, report.effect.coverage_after
    points = round(100 * (round(after, 3) - round(before, 3)), 1)
    return f"{points:+} points".replace("-", "−") if points else "no change"
