"""Keeps an analysis and its folder in step, although another server may be using the same folder."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..storage.store import AnalysisFolder
from ..training.background import explain_failure
from .saving import restore, snapshot
from .session import Analysis
from .undo import Change


class Autosave:
    """Saves on its own thread, and only what was changed here. Changes during a save are covered by one more.

    If the folder has moved on meanwhile, the unsaved changes are made again on top of what it now holds.
    `saved` are the decisions that are safely on disk.
    """

    def __init__(self, folder: AnalysisFolder, saved: Decisions) -> None:
        self.problem = ""
        self.saved = saved
        self._folder = folder
        self._unsaved: list[Change] = []
        self._is_due = self._is_closed = False
        self._at_folder = threading.Lock()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="skewlens-save")

    def pull(self, analysis: Analysis) -> None:
        # A save that is under way catches up by itself.
        if self._at_folder.acquire(blocking=False):
            try:
                with suppress(InputError):  # What is in memory stays usable, and the next save says what is wrong.
                    self._catch_up(analysis)
            finally:
                self._at_folder.release()
        if self.problem:
            self._save_soon(analysis)

    def push(self, analysis: Analysis, change: Change) -> None:
        self._unsaved.append(change)
        self._save_soon(analysis)

    def flush(self) -> None:
        with suppress(RuntimeError):  # The interpreter is shutting down.
            self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._is_closed = True
        self.flush()

    def save(self, analysis: Analysis) -> None:
        self._is_due = False
        if self._is_closed or not self._unsaved:
            return
        try:
            with self._at_folder, self._folder.writing():
                self._catch_up(analysis)
                with analysis.lock:
                    state, covered = analysis.state, len(self._unsaved)
                if not (state.untouched_sample and self._folder.is_known):
                    self._folder.write(snapshot(state, with_spares=True))
                del self._unsaved[:covered]
            self.problem, self.saved = "", state.decisions
        except Exception as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else explain_failure(error)
            self.problem = f"The latest changes are not saved: {cause} What was saved before is intact."
            if not self._folder.is_known:
                # There is nothing to make them again on, and they would hold every earlier table in memory.
                self._unsaved[:] = [lambda state: state]

    def _save_soon(self, analysis: Analysis) -> None:
        if not self._is_due:
            self._is_due = True
            with suppress(RuntimeError):
                self._writer.submit(self.save, analysis)

    def _catch_up(self, analysis: Analysis) -> None:
        if not self._folder.has_moved_on():
            return
        with self._folder.reading() as saved:
            state = restore(saved, self._folder.NAME)
        self.saved = state.decisions
        with analysis.lock:
            for change in self._unsaved:
                try:
                    state = change(state)
                except InputError as error:
                    logging.getLogger("skewlens").warning("A change gave way to another server's: %s", error)
            analysis.become(state)
