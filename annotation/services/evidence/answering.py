"""The `interactive` worker's side of `asking`. Only that worker imports it: it loads the models."""

import logging

from django.core.cache import caches

from annotation.services.evidence import corpus, likeness, mentioning, proposing, trial
from annotation.services.evidence.asking import KEPT_SECONDS, Question, Unavailable
from annotation.services.evidence.trial import Trial
from mining.errors import InputError
from mining.services import overview, selections

logger = logging.getLogger(__name__)


def answer(key: str) -> None:
    """Answer the question that was left under this key, unless that is done or it has expired."""
    question = caches["answers"].get(f"question-{key}")
    if question is None or key in caches["answers"]:
        return
    try:
        result = _work(question)
    except InputError as error:
        result = Unavailable(str(error))
    except Exception:
        logger.exception("Could not answer a question about %s", question.kind)
        result = Unavailable("The preview failed. The server's log has the details.")
    caches["answers"].set(key, result, KEPT_SECONDS)


def _work(question: Question) -> object:
    domain = overview.all_domains().get(pk=question.domain)
    analysis = selections.current_analysis(domain)
    held = corpus.of(analysis.opinions)
    held.regroup(analysis)
    lists = question.lists
    if question.kind == "differences":
        return likeness.differences(held, *lists)
    if question.kind == "mentions":
        return mentioning.asked(held, lists[0][0])
    if question.kind == "local":
        return mentioning.local(held, analysis, question.business)
    first = Trial(held, domain, lists[0])
    if question.kind == "effect":
        return trial.effect(first, Trial(held, domain, lists[1]))
    return first.evidence() if question.kind == "evidence" else proposing.proposals(first, lists[1])
