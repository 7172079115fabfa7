"""What the manual says about who can reach the servers."""

import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psutil
from distributed import Client

from benchmarks.driving import ROOT, Server


def test_every_route_answers_only_to_the_allowed_host_names(tmp_path):
    allowed = ["127.0.0.1", "Skewlens.example.com", "::1"]
    with Server(tmp_path, *(f"--server.allowedHosts={name}" for name in allowed)) as server:

        def status(path, host):
            with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
                connection.request("GET", path, headers={"Host": host})
                return connection.getresponse().status

        routes = {"/": 200, "/explorer-files/scripts/0/plotly.js": 200, "/explorer-files/scores/0": 404}
        for path, usual in routes.items():
            hosts = ("127.0.0.1:8501", "skewlens.example.com", "[::1]:8501", "other.example.com")
            assert [status(path, host) for host in hosts] == [usual, usual, usual, 400]


def test_the_manuals_dask_commands_listen_on_loopback_only(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    manual = (ROOT / "docs/deployment.md").read_text().replace("8786", str(port)).replace("8787", "0")
    commands = re.findall("^dask .*", manual.replace("--nworkers 4", "--nworkers 1"), flags=re.MULTILINE)
    assert len(commands) == 2
    with ExitStack() as stack:
        started = []
        for command in commands:
            process = stack.enter_context(subprocess.Popen([sys.executable, "-m", *shlex.split(command)], cwd=tmp_path))
            stack.callback(process.terminate)
            started.append(psutil.Process(process.pid))
        with Client(f"tcp://127.0.0.1:{port}", timeout=120) as client:
            client.wait_for_workers(1, timeout=120)
        family = [member for parent in started for member in (parent, *parent.children(recursive=True))]
        sockets = [found for member in family for found in member.net_connections() if found.status == "LISTEN"]
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}
