"""help() on every public name is complete, and its example runs."""

import doctest
import inspect
import sys

import pytest

import engine
from engine.native_threads import one_native_thread


@pytest.mark.parametrize("name", engine.__all__)
def test_help_names_every_parameter_and_its_example_runs(name, tmp_path, monkeypatch):
    public = getattr(engine, name)
    text = inspect.getdoc(public)
    described = text.partition("Parameters\n-----")[2]
    assert [parameter for parameter in inspect.signature(public).parameters if parameter not in described] == []
    assert ("Attributes\n-----" if inspect.isclass(public) else "Returns\n-----") in text

    monkeypatch.setitem(sys.modules, "skewlens", engine)
    monkeypatch.chdir(tmp_path)
    with one_native_thread():
        outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, name, None, None))
    assert outcome.attempted > 0
    assert outcome.failed == 0
