"""The user's saved analyses: one private folder each, named by an unguessable id."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from ..errors import InputError
from . import codec
from .atomic import replacing, sync_folder
from .format import MANIFEST, VERSION, Manifest, Snapshot, read_snapshot

_ID = re.compile(r"[0-9a-f]{32}")
_NAME = "The saved analysis"


def new_id() -> str:
    return secrets.token_hex(16)


def default_home() -> Path:
    return Path(os.environ.get("SKEWLENS_HOME") or user_data_path("skewlens", appauthor=False))


class AnalysisFolder:
    """One analysis's folder. It remembers which pieces are on disk, so a save writes only what changed."""

    def __init__(self, home: Path, analysis_id: str) -> None:
        if not _ID.fullmatch(analysis_id):
            raise InputError("That link does not name an analysis. Check that it was copied whole.")
        self.folder = home / "analyses" / analysis_id
        self._written: dict[str, tuple[Any, str]] = {}

    def read(self) -> Snapshot:
        if not (self.folder / MANIFEST).exists():
            raise InputError("There is no analysis at that link. It may have been deleted.")
        snapshot, manifest = read_snapshot(self.folder, _NAME), Manifest.read(self.folder, _NAME)
        if manifest.version == VERSION:
            self._written = {piece: (value, manifest.files[piece]) for piece, value in snapshot.pieces.items()}
        return snapshot

    def write(self, snapshot: Snapshot) -> None:
        """New pieces go to new files, and replacing the manifest switches to them all at once."""
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for piece, value in snapshot.pieces.items():
            known, file = self._written.get(piece, (None, ""))
            if not file or known is not value or not (self.folder / file).exists():
                file = f"{piece}-{secrets.token_hex(4)}.zip"
                with replacing(self.folder / file) as target:
                    codec.dump(value, target)
                self._written[piece] = (value, file)
        self._written = {piece: self._written[piece] for piece in snapshot.pieces}
        files = {piece: file for piece, (_, file) in self._written.items()}
        sync_folder(self.folder)
        with replacing(self.folder / MANIFEST) as target:
            target.write(Manifest.of(snapshot, files).encode())
        sync_folder(self.folder)
        for path in self.folder.iterdir():
            if path.name != MANIFEST and path.name not in files.values():
                path.unlink()

    def delete(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)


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
