"""The user's saved analyses: one private folder each, named by an unguessable id."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

from ..errors import InputError
from . import codec
from .atomic import replacing, sync_folder
from .format import MANIFEST, VERSION, Manifest, Snapshot, read_pieces

_ID = re.compile(r"[0-9a-f]{32}")
_LOCK = ".lock"
_LOCK_SECONDS = 120


def new_id() -> str:
    return secrets.token_hex(16)


def default_home() -> Path:
    return Path(os.environ.get("SKEWLENS_HOME") or user_data_path("skewlens", appauthor=False))


class AnalysisFolder:
    """One analysis's folder. It remembers what it last saw there, so it reads and writes only what has changed."""

    NAME = "The saved analysis"

    def __init__(self, home: Path, analysis_id: str) -> None:
        if not _ID.fullmatch(analysis_id):
            raise InputError("That link does not name an analysis. Check that it was copied whole.")
        self.path = home / "analyses" / analysis_id
        self._seen: Manifest | None = None
        self._written: dict[str, tuple[Any, str]] = {}

    @property
    def is_known(self) -> bool:
        return self._seen is not None

    def has_moved_on(self) -> bool:
        """Whether another process has saved here since this one last read or wrote."""
        return (self.path / MANIFEST).exists() and Manifest.read(self.path, self.NAME) != self._seen

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """What is saved counts as seen only if the block ends well. Reading writes nothing, not even a lock."""
        manifest, snapshot = self._read()
        yield snapshot
        self._seen = manifest
        is_current = manifest.version == VERSION
        self._written = {
            piece: (value, manifest.files[piece]) for piece, value in snapshot.pieces.items() if is_current
        }

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keeps other writers out, from the check that nothing has moved on until the end of the write."""
        for folder in (self.path.parent, self.path):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path / _LOCK, timeout=_LOCK_SECONDS, mode=0o600):
            yield

    def write(self, snapshot: Snapshot) -> None:
        """While `writing`. New pieces go to new files, and replacing the manifest switches to them all at once."""
        for piece, value in snapshot.pieces.items():
            known, file = self._written.get(piece, (None, ""))
            if not file or known is not value or not (self.path / file).exists():
                file = f"{piece}-{secrets.token_hex(4)}.zip"
                with replacing(self.path / file) as target:
                    codec.dump(value, target)
                self._written[piece] = (value, file)
        self._written = {piece: self._written[piece] for piece in snapshot.pieces}
        manifest = Manifest.of(snapshot, {piece: file for piece, (_, file) in self._written.items()})
        sync_folder(self.path)
        with replacing(self.path / MANIFEST) as target:
            target.write(manifest.encode())
        self._seen = manifest
        sync_folder(self.path)
        for path in self.path.iterdir():
            if path.name not in (MANIFEST, _LOCK, *manifest.files.values()):
                path.unlink()

    def delete(self) -> None:
        if self.path.exists():
            shutil.rmtree(self.path)

    def _read(self) -> tuple[Manifest, Snapshot]:
        while True:
            if not (self.path / MANIFEST).exists():
                raise InputError("There is no analysis at that link. It may have been deleted.")
            manifest = Manifest.read(self.path, self.NAME)
            known = {
                piece: value for piece, (value, file) in self._written.items() if manifest.files.get(piece) == file
            }
            try:
                return manifest, read_pieces(self.path, manifest, self.NAME, known)
            except InputError:
                # Another server's save may have taken a piece away in mid-read.
                if Manifest.read(self.path, self.NAME) == manifest:
                    raise


def list_saved(home: Path, only: Iterable[str] | None = None) -> dict[str, Manifest | InputError]:
    """By id, newest first. An analysis that cannot be opened is listed last, with the reason."""
    wanted = None if only is None else set(only)
    found: dict[str, Manifest | InputError] = {}
    for folder in (path.parent for path in home.glob(f"analyses/*/{MANIFEST}")):
        if _ID.fullmatch(folder.name) and (wanted is None or folder.name in wanted):
            try:
                found[folder.name] = Manifest.read(folder, "This analysis")
            except InputError as error:
                found[folder.name] = error
    return dict(
        sorted(found.items(), key=lambda item: -item[1].saved.timestamp() if isinstance(item[1], Manifest) else 0)
    )
