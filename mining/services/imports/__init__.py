"""Bringing review files into a domain, and taking them out again."""

from mining.services.imports.cleanup import sweep
from mining.services.imports.running import import_now, run_job
from mining.services.imports.undoing import undo

__all__ = ["import_now", "run_job", "sweep", "undo"]
