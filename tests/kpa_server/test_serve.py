import signal
import socket
from contextlib import suppress
from itertools import accumulate
from urllib.request import urlopen

import psutil
import pytest

from kpa_server.supervisor import pause_after
from tests.processes import kpa, serving, wait_for, working


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_it_serves_pages_and_static_files_on_loopback_only(tmp_path):
    with serving(tmp_path) as server:
        for url in (server.setup_url, f"{server.url}/static/css/app.css"):
            with urlopen(url) as answer:
                assert (answer.status, answer.url) == (200, url)
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)]
)
def test_the_workers_stop_however_the_server_is_stopped(tmp_path, number, status):
    with serving(tmp_path) as server:
        workers = psutil.Process(server.process.pid).children()
        assert len(workers) == 3
        server.process.send_signal(number)
        assert server.process.wait() == status
        wait_for(lambda: not any(map(alive, workers)))


def test_a_worker_that_dies_is_started_again_and_the_others_go_on(tmp_path, capfd):
    with serving(tmp_path) as server:
        parent = psutil.Process(server.process.pid)
        dead, *others = parent.children()
        dead.kill()
        [new] = wait_for(lambda: set(parent.children()) - {dead, *others})
        assert all(map(alive, [new, *others]))
    assert not alive(new)
    assert "worker died (status -9)" in capfd.readouterr().err


def test_a_worker_that_keeps_dying_waits_longer_each_time_until_it_has_run_a_while():
    pauses = accumulate([2] * 7 + [600, 2], lambda last, lived: pause_after(lived, last), initial=0)
    assert list(pauses)[1:] == [1, 2, 4, 8, 16, 30, 30, 0, 1]


def test_the_web_server_and_the_workers_can_run_apart(tmp_path):
    with serving(tmp_path, "--no-workers") as server, working(tmp_path, "gpu", "gpu") as process:
        assert psutil.Process(server.process.pid).children() == []
        workers = psutil.Process(process.pid).children()
        assert [it.cmdline()[-1] for it in workers] == ["gpu", "gpu"]
    assert process.returncode == 0
    assert not any(map(alive, workers))


def test_an_unknown_queue_gets_one_clear_message(tmp_path):
    run = kpa(tmp_path, "worker", "fast")
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.endswith("no queue “fast”. Choose from: interactive, default, gpu.\n")


def test_a_port_in_use_gets_one_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = kpa(tmp_path, "serve", "--port", taken.getsockname()[1])
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.endswith("address already in use. Choose another with --port.\n")
