import subprocess
import sys

import pytest

from mining.management.base import PrintedProgress

SCRIPT = """
import os, signal, sys, time, django
django.setup()
from mining.errors import InputError
from mining.management import base

class Command(base.Command):
    def handle(self, **options):
        {}

Command().run_from_argv(["kpa", "example"])
"""


def command(body):
    pipe = subprocess.PIPE
    arguments = [sys.executable, "-c", SCRIPT.format(body)]
    return subprocess.Popen(arguments, stdin=pipe, stdout=pipe, stderr=pipe, text=True)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("self.progress('Reading', 1, 4)", 0, "Reading: 25%\n"),
        ("raise InputError('Name a file.')", 1, "CommandError: Name a file.\n"),
        ("raise KeyboardInterrupt", 130, ""),
        ("os.kill(os.getpid(), signal.SIGTERM); time.sleep(60)", 130, ""),
    ],
)
def test_standard_output_stays_clean_and_there_is_no_traceback(body, status, message):
    with command(body) as process:
        assert process.communicate() == ("", message)
    assert process.returncode == status


def test_a_closed_pipe_ends_the_command_quietly():
    with command("sys.stdin.read(); self.stdout.write('result')") as process:
        process.stdout.close()
        process.stdin.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141


def test_progress_prints_each_stage_but_not_each_batch():
    lines = []
    progress = PrintedProgress(lines.append, interval=float("inf"))
    for done in range(100):
        progress("Reading", done, 100)
    progress("Matching", 1500)
    assert lines == ["Reading", "Matching: 1,500"]
