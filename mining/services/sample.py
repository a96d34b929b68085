"""The bundled invented reviews, which give a new installation something to look at."""

from pathlib import Path

from mining.formats.options import Options
from mining.formats.readings import open_files
from mining.formats.sources import Source
from mining.progress import Progress, silent
from mining.services import domains, files, imports
from mining.services.starting import start_analysis

FOLDER = Path(__file__).parents[1] / "sample"
FILES = {
    "Sample hotels (invented)": "invented_hotels.csv",
    "Sample restaurants (invented)": "invented_restaurants.csv",
}


def load(progress: Progress = silent) -> None:
    """Import each sample once, and queue an analysis of it unless it has one."""
    for name, file in FILES.items():
        # The mark outlives the domain, so that a sample the user deleted stays deleted.
        mark = f"sample/{file}.loaded"
        if not files.exists(mark):
            _import(name, FOLDER / file, progress)
            files.write(mark, b"")
        domain = domains.find(name)
        # An earlier start may have been cut short, or have been unable to download the models.
        if (
            domain
            and domain.sandbox
            and domain.analysis_id is None
            and domain.businesses.exists()
            and not domain.jobs.active().exists()
        ):
            start_analysis(domain, user=None)


def _import(name: str, path: Path, progress: Progress) -> None:
    domain = domains.get_or_create(name, sandbox=True)
    # Invented reviews must not enter a real domain that happens to have this name.
    if domain.sandbox:
        progress(f"Loading {name}")
        imports.import_now(domain, open_files([(Source.at(str(path)), Options())], {}, silent))
