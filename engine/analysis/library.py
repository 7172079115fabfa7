"""The analyses that a server has open, each saved in the background whenever it changes."""

import threading
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..storage.format import Manifest
from ..storage.store import AnalysisFolder, list_saved
from .autosave import Autosave
from .saving import restore
from .session import Analysis
from .state import AnalysisState


@dataclass(eq=False)
class Visit:
    """One browser tab's hold on an analysis. A tab that was closed or refreshed lingers, but is not connected."""

    is_connected: Callable[[], bool] = lambda: True
    analysis: Analysis | None = None


class Library:
    """An analysis stays in memory only while a tab visits it or a fit is under way."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._open: weakref.WeakValueDictionary[str, Analysis] = weakref.WeakValueDictionary()
        self._visits: weakref.WeakSet[Visit] = weakref.WeakSet()
        self._lock = threading.RLock()

    def add(self, state: AnalysisState, visit: Visit) -> Analysis:
        analysis = Analysis(state)
        with self._lock:
            self._watch(analysis, AnalysisFolder(self.home, analysis.id)).push(analysis, lambda state: state)
            return self._move(visit, analysis)

    def open(self, analysis_id: str, visit: Visit) -> Analysis:
        with self._lock:
            if (analysis := self._open.get(analysis_id)) is not None:
                return self._move(visit, analysis)
        folder = AnalysisFolder(self.home, analysis_id)
        with folder.reading() as saved:
            state = restore(saved, folder.NAME)
        with self._lock:
            if (analysis := self._open.get(analysis_id)) is None:
                self._watch(analysis := Analysis(state, analysis_id=analysis_id), folder)
            return self._move(visit, analysis)

    def delete(self, analysis_id: str) -> None:
        analysis = self._open.pop(analysis_id, None)
        if analysis is not None:
            autosave_of(analysis).close()
            analysis.pause()
        AnalysisFolder(self.home, analysis_id).delete()

    def holds(self, analysis: Analysis) -> bool:
        return self._open.get(analysis.id) is analysis

    def saved(self, only: Iterable[str] | None = None) -> dict[str, Manifest | InputError]:
        return list_saved(self.home, only)

    def close(self) -> None:
        """An orderly stop, after which unfinished fits may start again. After a crash, they wait to be asked."""
        for analysis in list(self._open.values()):
            analysis.pause()
            autosave_of(analysis).save(analysis)

    def _move(self, visit: Visit, analysis: Analysis) -> Analysis:
        """The fits of the analysis that is left stop, unless another tab shows it."""
        left, visit.analysis = visit.analysis, analysis
        self._visits.add(visit)
        if left is not None and not any(each.analysis is left and each.is_connected() for each in self._visits):
            left.pause()
        for other in set(self._open.values()) - {each.analysis for each in self._visits}:
            if not other.running() and not (other.studying and other.studying.is_running):
                self._put_away(other)
        return analysis

    def _put_away(self, analysis: Analysis) -> None:
        """Streamlit keeps a tab's old callbacks, and so its old analyses, for as long as the tab lives."""
        analysis.flush()
        if not autosave_of(analysis).problem:
            del self._open[analysis.id]
            analysis.release()

    def _watch(self, analysis: Analysis, folder: AnalysisFolder) -> Autosave:
        analysis.keeper = autosave = Autosave(folder, analysis.state.decisions)
        self._open[analysis.id] = analysis
        return autosave


def autosave_of(analysis: Analysis) -> Autosave:
    assert isinstance(analysis.keeper, Autosave)
    return analysis.keeper
