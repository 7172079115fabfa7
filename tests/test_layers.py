"""Data flows one way. The layers are listed in .importlinter, and docs/architecture.md says what each is for."""

import subprocess
import sys
from pathlib import Path

from benchmarks.driving import ROOT


def test_no_layer_imports_one_above_it():
    command = [Path(sys.executable).parent / "lint-imports", "--no-cache"]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stdout
