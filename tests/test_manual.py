"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from benchmarks.driving import ROOT
from engine.cli import main
from engine.models.registry import MAIN_MODELS, model_spec

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("skewlens ")]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands_run(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)
    for words in commands(page):
        main(words)
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page):
    # The example of a new model is written as a module of that package.
    program = "\n".join(["__package__ = 'engine.models'", *blocks(page, "python")])
    program = re.sub(r"from skewlens(\.engine)?\b", "from engine", program)
    ended = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stderr


def test_links_and_pictures_exist():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("key", MAIN_MODELS)
def test_every_setting_is_documented(key):
    page, spec = (ROOT / f"docs/models/{key}.md").read_text(), model_spec(key)
    names = {parameter.name for parameter in (*spec.classifier.parameters, *spec.regressor.parameters)}
    assert [name for name in names if f"`{name}`" not in page] == []
