"""The `kpa` command: Django's own, on a data folder that it prepares first."""

import os
import sys
from difflib import get_close_matches

import django
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

from kpa_server import __version__, data_dir

COMMANDS = {
    "Run": {
        "serve": "Run the web server and the workers",
        "worker": "Run workers without the web server",
    },
    "Analyse": {
        "analyze": "Import reviews, mine and match key points, and write the summaries",
        "import_reviews": "Import review files into a domain",
        "remine": "Mine a domain's key points again",
        "score": "Add the models' scores to a CSV",
    },
    "Label and evaluate": {
        "create_campaign": "Create a draft campaign, and draw its first items",
        "agreement": "Compute agreement and labels from a file of judgments",
        "evaluate": "Run the paper's configurations, and sample them into blind campaigns",
        "evaluation_report": "Print an evaluation's figures, and write its tables and charts",
        "precision": "Print the match threshold that gives a precision",
    },
    "Train": {
        "retrain": "Retrain a model on a domain's labels",
        "adapt": "Adapt the matcher to a domain's reviews, with no labels",
        "train": "Fine-tune one of the paper's models",
        "run_paper": "Run the paper's whole system on a domain, up to its campaigns",
        "model_versions": "List a domain's trained models, or choose which to use",
    },
    "Maintain": {
        "doctor": "Check the database, storage, broker, workers, GPU and models",
        "backup": "Write the database and the files to one file",
        "restore": "Restore a backup, on SQLite or PostgreSQL",
        "prune": "Remove expired rows, and caches and files that nothing uses",
        "changepassword": "Set a user's password",
    },
}
# These need no tables, must find them as they are, or are how a developer looks after them.
UNPREPARED = {"help", "backup", "doctor", "restore"}
UNPREPARED |= {"check", "makemigrations", "migrate", "showmigrations"}
ASKING = {"-h", "--help"}


def main() -> None:
    # Results are UTF-8 in any locale, as the files that commands write are.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    match sys.argv[1:]:
        case [] | ["help" | "-h" | "--help"]:
            sys.stdout.write(overview())
        case ["version" | "--version"]:
            sys.stdout.write(f"kpa {__version__}\n")
        case arguments:
            _prepare(arguments)
            execute_from_command_line()


def overview() -> str:
    lines = [
        f"kpa {__version__}: Key Point Analysis of reviews",
        "",
        "Usage: kpa COMMAND [OPTIONS]",
    ]
    for group, commands in COMMANDS.items():
        lines += ["", f"{group}:", *(f"  {name:<19}{does}" for name, does in commands.items())]
    return "\n".join([*lines, "", "`kpa help COMMAND` gives a command's options.", ""])


def _prepare(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kpa_server.settings"
    name = arguments[0]
    try:
        django.setup()
        if name != "help" and name not in get_commands():
            near = get_close_matches(name, [it for group in COMMANDS.values() for it in group], 1)
            hint = f"Did you mean {near[0]}?" if near else "`kpa help` lists them."
            sys.exit(f"There is no command {name!r}. {hint}")
        if name not in UNPREPARED and ASKING.isdisjoint(arguments):
            data_dir.migrate()
    except OSError as error:
        sys.exit(f"Cannot prepare the data folder ({error}). Set KPA_DATA_DIR to a writable one.")
    except DatabaseError as error:
        sys.exit(f"Cannot open the database: {str(error).strip()}\n`kpa doctor` says what to do.")
    except KeyboardInterrupt:
        sys.exit(130)
