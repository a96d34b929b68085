"""An export of a domain's current analysis as an HTTP attachment."""

from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from mining.models import Domain
from mining.services import exports, summaries
from mining.services.bulk import batched
from mining.services.reports.files import File

MEDIA_TYPES = {".csv": "text/csv", ".html": "text/html"}


def attachment(domain: Domain, name: str) -> StreamingHttpResponse:
    if name not in exports.FILES:
        raise Http404(f"There is no such export. Choose from {', '.join(exports.FILES)}.")
    pieces = exports.FILES[name](summaries.current_analysis(domain))
    media_type = f"{MEDIA_TYPES[PurePath(name).suffix]}; charset=utf-8"
    return sent(File(f"{domain.slug}-{name}", media_type, _joined(pieces)))


def sent(file: File) -> StreamingHttpResponse:
    """The first piece is made here, where a change of revision has the view run again.

    So a file must fix its figures by then: in one query, or by holding on to a ledger.
    """
    pieces = chain([next(file.pieces, b"")], file.pieces)
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return StreamingHttpResponse(pieces, content_type=file.media_type, headers=headers)


def _joined(pieces: Iterator[str]) -> Iterator[bytes]:
    """Larger chunks, since the server makes a system call for each and a piece may be one row."""
    for batch in batched(pieces, 500):
        yield "".join(batch).encode()
