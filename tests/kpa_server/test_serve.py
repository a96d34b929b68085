import signal
import socket
from contextlib import suppress
from urllib.request import urlopen

import psutil
import pytest

from tests.processes import kpa, serving, wait_for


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


def test_everything_stops_when_one_worker_dies(tmp_path, capfd):
    with serving(tmp_path) as server:
        workers = psutil.Process(server.process.pid).children()
        workers[0].kill()
        assert server.process.wait() == 1
    assert not any(map(alive, workers))
    assert "worker died" in capfd.readouterr().err


def test_a_port_in_use_gets_one_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = kpa(tmp_path, "serve", "--port", taken.getsockname()[1])
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.endswith("address already in use. Choose another with --port.\n")
