"""Data flows one way. The layers are listed in .importlinter, and docs/architecture.md says what each is for."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.driving import ROOT


def test_no_layer_imports_one_above_it():
    command = [Path(sys.executable).parent / "lint-imports", "--no-cache"]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stdout


def test_a_class_name_means_one_thing():
    sources = [*ROOT.glob("engine/**/*.py"), *ROOT.glob("pages/**/*.py")]
    names = Counter(name for path in sources for name in re.findall(r"^class ([A-Z]\w*)", path.read_text(), re.M))
    assert len(names) > 100
    assert [name for name, times in names.items() if times > 1] == []
