"""The analyses that a server has open, each saved in the background whenever it changes."""

import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from ..errors import InputError
from ..storage.format import Manifest
from ..storage.store import AnalysisFolder, list_saved
from ..training.background import explain_failure
from .saving import restore, resume, snapshot
from .state import Analysis


class Autosave:
    """Saves one analysis on its own thread. Changes that arrive during a save are covered by one more."""

    def __init__(self, folder: AnalysisFolder) -> None:
        self.problem = ""
        self._folder = folder
        self._is_due = self._is_closed = False
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="skewlens-save")

    def __call__(self, analysis: Analysis) -> None:
        if not self._is_due:
            self._is_due = True
            with suppress(RuntimeError):  # The interpreter is shutting down.
                self._writer.submit(self._save, analysis)

    def flush(self) -> None:
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._is_closed = True
        self.flush()

    def _save(self, analysis: Analysis) -> None:
        self._is_due = False
        if self._is_closed:
            return
        try:
            self._folder.write(snapshot(analysis))
            self.problem = ""
        except Exception as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else explain_failure(error)
            self.problem = f"The latest changes are not saved: {cause} What was saved before is intact."


class Library:
    """An analysis stays in memory only while a browser tab or a fit holds it."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._open: WeakValueDictionary[str, Analysis] = WeakValueDictionary()
        self._lock = threading.Lock()

    def add(self, analysis: Analysis) -> None:
        self._watch(analysis, AnalysisFolder(self.home, analysis.id))(analysis)

    def open(self, analysis_id: str) -> Analysis:
        if (analysis := self._open.get(analysis_id)) is not None:
            return analysis
        folder = AnalysisFolder(self.home, analysis_id)
        saved = folder.read()
        restored = restore(saved, "The saved analysis")
        restored.id = analysis_id
        with self._lock:
            if (analysis := self._open.get(analysis_id)) is not None:
                return analysis
            self._watch(restored, folder)
        resume(restored, saved)
        return restored

    def delete(self, analysis_id: str) -> None:
        analysis = self._open.pop(analysis_id, None)
        if analysis is not None:
            autosave_of(analysis).close()
            analysis.cancel()
        AnalysisFolder(self.home, analysis_id).delete()

    def holds(self, analysis: Analysis) -> bool:
        return self._open.get(analysis.id) is analysis

    def saved(self, only: Iterable[str] | None = None) -> dict[str, Manifest | InputError]:
        return list_saved(self.home, only)

    def _watch(self, analysis: Analysis, folder: AnalysisFolder) -> Autosave:
        analysis.on_change = autosave = Autosave(folder)
        self._open[analysis.id] = analysis
        return autosave


def autosave_of(analysis: Analysis) -> Autosave:
    assert isinstance(analysis.on_change, Autosave)
    return analysis.on_change
