import errno
import gc
import io
import json
import os
import pickle
import signal
import stat
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.driving import ROOT
from engine.analysis.library import Library, Visit, autosave_of
from engine.analysis.saving import from_archive, to_archive
from engine.analysis.session import Analysis
from engine.data.building import build_dataset
from engine.errors import InputError
from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions, Pin
from engine.storable import CLASSES
from engine.storage import codec
from engine.storage.format import Snapshot
from engine.storage.store import AnalysisFolder
from engine.training.sampling import Sampling
from engine.training.variant import Search
from tests.tables import claims, finish, fitted, loaded, quick


@pytest.fixture(scope="module")
def analysis():
    made = fitted(claims(400), quick("tree", sampling=Sampling("over")), quick("logistic", search=Search(2)))
    made.decide(lambda _: Decisions(rule="cost", costs=Costs(fn=20), pins=(Pin(made.results()[0].key, 0.2),)))
    return made


@pytest.fixture(scope="module")
def archive(analysis):
    return to_archive(analysis.state)


def assert_same(first, second):
    assert (first.state.decisions, first.question, first.source) == (
        second.state.decisions,
        second.question,
        second.source,
    )
    for mine, theirs in zip(first.results(), second.results(), strict=True):
        assert (mine.variant, mine.run.trials) == (theirs.variant, theirs.run.trials)
        np.testing.assert_array_equal(mine.scored("all").scores, theirs.scored("all").scores)
        np.testing.assert_array_equal(mine.score(first.dataset.X), theirs.score(second.dataset.X))


def rewritten(archive, name, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(buffer, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()


@given(st.recursive(scalars, lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner)))
def test_any_plain_value_reads_back_equal(value):
    assert codec.loads(codec.dumps(value)) == value


def test_one_file_holds_the_whole_analysis(analysis, archive):
    assert_same(analysis, Analysis(from_archive(io.BytesIO(archive), "copy")))


def test_changes_are_saved_privately_and_found_by_another_server(tmp_path):
    analysis = Library(tmp_path).add(loaded(claims(300), "logistic").state, Visit())
    finish(analysis).rename("March claims")
    autosave_of(analysis).flush()
    restarted = Library(tmp_path)
    assert_same(analysis, restarted.open(analysis.id, Visit()))
    assert restarted.saved()[analysis.id].title == "March claims"
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*"))
    restarted.delete(analysis.id)
    with pytest.raises(InputError, match="no analysis at that link"):
        restarted.open(analysis.id, Visit())


def test_an_analysis_that_nobody_holds_leaves_memory(tmp_path):
    library = Library(tmp_path)
    analysis = library.add(fitted(claims(300), "logistic").state, Visit())
    autosave_of(analysis).flush()
    del analysis
    gc.collect()
    assert (len(library._open), len(library.saved())) == (0, 1)


@pytest.mark.parametrize("link", ["../../etc", "", "0" * 31])
def test_a_link_names_nothing_outside_the_store(tmp_path, link):
    with pytest.raises(InputError, match="does not name an analysis"):
        Library(tmp_path).open(link, Visit())


@given(st.floats(0, 0.999), st.booleans())
def test_damage_anywhere_gives_a_sentence_or_changes_nothing(analysis, archive, place, cuts):
    at = int(place * len(archive))
    damaged = archive[:at] if cuts else archive[:at] + bytes([archive[at] ^ 0xFF]) + archive[at + 1 :]
    try:
        outcome = from_archive(io.BytesIO(damaged), "claims.skewlens")
    except InputError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert outcome.startswith("claims.skewlens is ")
    else:
        assert_same(analysis, Analysis(outcome))


def test_a_newer_file_asks_for_an_upgrade(archive):
    newer = rewritten(archive, "manifest.json", lambda data: json.dumps(json.loads(data) | {"version": 3}))
    with pytest.raises(InputError, match="newer Skewlens"):
        from_archive(io.BytesIO(newer), "claims.skewlens")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("trick", ["pickled array", "unlisted class"])
def test_opening_runs_no_code_from_the_file(archive, tmp_path, trick):
    trap, array, piece = tmp_path / "sprung", io.BytesIO(), io.BytesIO()
    np.save(array, np.array([Trap(trap)], dtype=object))
    value = {"npy": "0.npy"} if trick == "pickled array" else {"object": "os.mkdir", "fields": {"path": str(trap)}}
    with zipfile.ZipFile(piece, "w") as crafted:
        crafted.writestr("0.npy", array.getvalue())
        crafted.writestr("value.json", json.dumps(value))
    with pytest.raises(InputError, match="damaged"):
        from_archive(io.BytesIO(rewritten(archive, "choices.zip", lambda _: piece.getvalue())), "claims.skewlens")
    assert not trap.exists()
    pickle.loads(pickle.dumps(Trap(trap)))
    assert trap.exists(), "the trap itself works"


def test_a_full_disk_keeps_the_last_save_and_says_so(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    analysis = Library(tmp_path).add(fitted(claims(300), "logistic").state, Visit())
    autosave = autosave_of(analysis)
    autosave.flush()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        analysis.decide(lambda _: Decisions(rule="f1"))
        autosave.flush()
    assert "No space left" in autosave.problem
    assert Library(tmp_path).open(analysis.id, Visit()).state.decisions == Decisions()
    analysis.rename("Room again")
    autosave.flush()
    assert (autosave.problem, Library(tmp_path).open(analysis.id, Visit()).state.decisions.rule) == ("", "f1")


KILLED_SAVE = """
import itertools, os, signal, sys
from pathlib import Path
from engine.storage.format import Snapshot
from engine.storage.store import AnalysisFolder

for step in range(5):
    if os.fork() == 0:
        calls = itertools.count()
        os.fsync = lambda _: next(calls) == step and os.kill(os.getpid(), signal.SIGKILL)
        folder = AnalysisFolder(Path(sys.argv[1]), f"{step:032}")
        with folder.writing():
            folder.write(Snapshot("new", "", {"a": "new", "b": "new"}))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_a_kill_at_any_step_of_a_save_leaves_the_old_or_the_new_whole(tmp_path):
    folders = [AnalysisFolder(tmp_path, f"{step:032}") for step in range(5)]
    for folder in folders:
        with folder.writing():
            folder.write(Snapshot("old", "", {"a": "old", "b": "old"}))
    ended = subprocess.run([sys.executable, "-c", KILLED_SAVE, tmp_path], cwd=ROOT, capture_output=True, check=True)
    assert ended.stdout.split() == [b"%d" % -signal.SIGKILL] * 5
    found = []
    for folder in folders:
        with folder.reading() as saved:
            found.append({saved.title, *saved.pieces.values()})
    assert found == [{"old"}] * 4 + [{"new"}]


def test_a_save_while_the_file_is_read_again_pairs_no_table_with_anothers_models(monkeypatch):
    analysis, saves = fitted(claims(300), "logistic"), []

    def build_after_a_save(table, question):
        saves.append(to_archive(analysis.state))
        return build_dataset(table, question)

    monkeypatch.setattr("engine.analysis.opening.build_dataset", build_after_a_save)
    analysis.reread(kinds=(("age", "category"),))
    reopened = Analysis(from_archive(io.BytesIO(saves[0]), "claims.skewlens"))
    (result,) = reopened.results()
    assert reopened.table.column("age").kind == "number"
    np.testing.assert_array_equal(result.score(reopened.dataset.X)[reopened.dataset.test], result.scored("test").scores)


def test_only_damage_is_called_damage(archive, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    def break_on_import(_):
        raise RuntimeError("cannot cache function")

    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZipFile", refuse)
        with pytest.raises(InputError, match="cannot be read: permission denied"):
            from_archive(io.BytesIO(archive), "claims.skewlens")
    monkeypatch.delitem(CLASSES, "tree-classifier")
    monkeypatch.setattr("engine.storage.records.model_spec", break_on_import)
    with pytest.raises(ImportError, match="cannot cache function"):
        from_archive(io.BytesIO(archive), "claims.skewlens")
