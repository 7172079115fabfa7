"""Starts the dashboard and a browser, for the benchmarks, the browser tests and the manual's pictures."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).resolve().parents[1]


class Server:
    """The dashboard on a free loopback port, keeping its analyses in `home`."""

    def __init__(self, home: Path, *options: str, **environment: str) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.home = home
        self.log = home / "server.log"
        self._command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), f"--server.port={port}"]
        self._command += ["--server.headless=true", *options]
        self._environment = {**os.environ, "SKEWLENS_HOME": str(home), **environment}

    def start(self) -> Self:
        self.home.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5):
                return self
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"The dashboard did not start:\n{self.log.read_text()}")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_: object) -> None:
        self.stop()


def launch_browser(playwright: Playwright) -> Browser:
    """The system's Chromium if there is one, and otherwise Playwright's own."""
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))
