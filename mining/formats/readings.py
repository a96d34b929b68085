"""From the files that a user gives to a reading of each."""

from collections.abc import Sequence
from contextlib import closing
from itertools import chain, islice

from mining.errors import InputError
from mining.formats import layouts, limits, names
from mining.formats.directories import Directory, directory_key
from mining.formats.options import Options
from mining.formats.profiles import Profile
from mining.formats.reviews import Reading
from mining.formats.sources import Source
from mining.formats.tables import Table
from mining.progress import Progress, silent


def open_file(
    source: Source,
    given: Options,
    memory: layouts.Memory,
    directory: Directory,
    progress: Progress = silent,
    limit: int | None = None,
) -> Reading | None:
    """Survey up to `limit` rows of a review file. A list of businesses joins the directory."""
    table = Table(source, names.is_known, given.encoding)
    with closing(table.rows()) as rows:
        head = next(limits.batches(rows, 100), [])
        columns = list(dict.fromkeys(chain.from_iterable(head)))
        if (key := directory_key(columns)) and _lists_businesses(columns, given):
            directory.add(chain(head, rows), key)
            return None
        profile = Profile(
            islice(chain(head, rows), limit),
            lambda: progress(f"Checking {source.name}", source.position, source.size),
        )
    if not profile.values:
        raise InputError(f"{source.name} holds no rows of reviews.")
    earlier = {layouts.KEPT: layouts.kept_in(memory), **memory.get(layouts.signature(profile), {})}
    layout, questions = layouts.settle(profile, given, earlier)
    return Reading(table, profile, given, layout, questions, directory)


def open_files(
    files: Sequence[tuple[Source, Options]], memory: layouts.Memory, progress: Progress = silent
) -> list[Reading]:
    """Readings that are ready to use. The first open question is raised."""
    directory = Directory()
    opened = [open_file(source, given, memory, directory, progress) for source, given in files]
    readings = [reading for reading in opened if reading]
    if not readings:
        raise InputError(f"{files[0][0].name} lists businesses. Give it with their review file.")
    for reading in readings:
        for question in reading.questions:
            question.args = (f"{reading.name}: {question}",)
            raise question
    return readings


def _lists_businesses(columns: list[str], given: Options) -> bool:
    described = {"categories", "category", "address", "city"} & set(map(names.squash, columns))
    return bool(described) and not set(given.text_columns) & set(columns)
