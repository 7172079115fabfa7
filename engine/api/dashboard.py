"""Starts the dashboard from Python. One server does for a whole process, and ends with it."""

import atexit
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from ..analysis.saving import snapshot
from ..analysis.state import AnalysisState
from ..cli import APP
from ..errors import InputError
from ..storage.store import AnalysisFolder, default_home, new_id

START_SECONDS = 120


def show(state: AnalysisState) -> str:
    """Save the analysis in the user's data folder, and return its address."""
    analysis_id, home = new_id(), default_home()
    folder = AnalysisFolder(home, analysis_id)
    with folder.writing():
        folder.write(snapshot(state))
    if _server(home)[0].poll() is not None:
        _server.cache_clear()
    return f"http://localhost:{_server(home)[1]}/thresholds?analysis={analysis_id}"


@cache
def _server(home: Path) -> tuple[subprocess.Popen[bytes], int]:
    """The server finds `home` as this process did, from the environment."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", str(APP), f"--server.port={port}", "--server.headless=true"]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    atexit.register(process.terminate)
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return process, port
        time.sleep(0.1)
    process.terminate()
    raise InputError("The dashboard did not start. Run `skewlens` in a terminal to see why.")
