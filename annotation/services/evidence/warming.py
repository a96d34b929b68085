"""Getting the `interactive` worker ready for a domain before anyone waits for it."""

import threading
from contextlib import closing, suppress

from django.db import connection
from django.db.models import Exists, OuterRef

from annotation.models import Draft
from annotation.services.editor.entries import kept, load
from annotation.services.evidence import corpus, shortlist
from annotation.services.evidence.asking import Unavailable
from mining.models import Domain
from mining.services import key_points

_one_at_a_time = threading.Lock()


def warm_up(domain_id: int | None = None) -> list[threading.Thread]:
    """Load this domain, or else those with an open draft and those analysed last.

    The slow part goes on in the threads that are returned, so that no preview waits behind it.
    """
    analysed = Domain.objects.filter(analysis__isnull=False).select_related("analysis")
    corpus.keep_only(analysed.values_list("analysis__opinions", flat=True))
    drafted = Exists(Draft.objects.filter(domain=OuterRef("pk"), closed=None))
    wanted = analysed.filter(pk=domain_id) if domain_id else analysed
    threads = []
    first = wanted.exclude(analysis__opinions="").order_by(drafted.desc(), "-analysis")
    for domain in first[: corpus.HELD - 1]:
        # Whoever asks will be told what is wrong.
        with suppress(Unavailable):
            held = corpus.of(domain.analysis.opinions if domain.analysis else "")
            threads.append(threading.Thread(target=_prepare, args=[held, domain], daemon=True))
    for thread in threads:
        thread.start()
    return threads


def _prepare(held: corpus.Corpus, domain: Domain) -> None:
    with _one_at_a_time, closing(connection):
        for draft in domain.drafts.filter(closed=None):
            phrasings = key_points.phrasings(kept(load(draft.entries)))
            held.hits([(it.text, it.polarity) for it in phrasings])
        # Any new wording loads the encoder, and reads the arrays from the disk.
        held.hits([("Warm.", polarity) for polarity in held.spans])
        for polarity in held.spans:
            shortlist.of(held, polarity)
