"""The saved form of an analysis: a manifest and the pieces it names, in a folder or in one zip file.

docs/saved-format.md describes it. A change to any storable class is a change to this format.
"""

import json
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from . import codec, version_1
from .records import build

FORMAT = "skewlens-analysis"
VERSION = 2
# Each takes the records of a file from its version to the next.
UPGRADES = {1: version_1.upgrade}
MANIFEST = "manifest.json"
SUFFIX = ".skewlens"
# In the folder that the run command writes.
ANALYSIS_FILE = f"analysis{SUFFIX}"

Folder = Path | zipfile.Path


@dataclass(frozen=True)
class Snapshot:
    """An analysis at one moment. A piece is any storable value, and is never changed once it is here."""

    title: str
    description: str
    pieces: Mapping[str, Any]


@dataclass(frozen=True)
class Manifest:
    """`files` maps each piece to the file that holds it."""

    title: str
    description: str
    saved: datetime
    files: Mapping[str, str]
    version: int = VERSION

    @classmethod
    def of(cls, snapshot: Snapshot, files: Mapping[str, str]) -> "Manifest":
        return cls(snapshot.title, snapshot.description, datetime.now(UTC), files)

    @classmethod
    def read(cls, folder: Folder, name: str) -> "Manifest":
        with refusing_damage(name):
            fields = json.loads((folder / MANIFEST).read_bytes())
            if fields["format"] != FORMAT:
                raise ValueError(fields["format"])
            if fields["version"] > VERSION:
                raise InputError(
                    f"{name} was saved by a newer Skewlens (format {fields['version']}; this one reads up to "
                    f"{VERSION}), so upgrade to open it."
                )
            files = dict(fields["files"])
            if any(Path(file).name != file for file in files.values()):
                raise ValueError("A piece lies outside the analysis.")
            saved = datetime.fromisoformat(fields["saved"])
            return cls(str(fields["title"]), str(fields["description"]), saved, files, fields["version"])

    def encode(self) -> bytes:
        fields = {"format": FORMAT, **vars(self), "saved": self.saved.isoformat()}
        return json.dumps(fields, indent=1).encode()


def read_snapshot(folder: Folder, name: str, unread: Collection[str] = ()) -> Snapshot:
    """The pieces named in `unread` are None."""
    manifest = Manifest.read(folder, name)
    with refusing_damage(name):
        pieces = {
            piece: None if piece in unread else codec.read_records((folder / file).read_bytes())
            for piece, file in manifest.files.items()
        }
        for version in range(manifest.version, VERSION):
            pieces = UPGRADES[version](pieces)
        return Snapshot(manifest.title, manifest.description, build(pieces))


def read_archive(file: Path | IO[bytes], name: str, unread: Collection[str] = ()) -> Snapshot:
    with refusing_damage(name), codec.open_zip(file) as archive:
        return read_snapshot(zipfile.Path(archive), name, unread)


def write_archive(snapshot: Snapshot, file: IO[bytes]) -> None:
    files = {piece: f"{piece}.zip" for piece in snapshot.pieces}
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, Manifest.of(snapshot, files).encode())
        for piece, value in snapshot.pieces.items():
            archive.writestr(files[piece], codec.dumps(value))


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Damage can surface as any error of zipfile, json, numpy, Arrow or a constructor, and all mean the same."""
    try:
        yield
    except MemoryError as error:
        raise InputError(f"{name} is too large for this machine's memory.") from error
    except Exception as error:
        if isinstance(error, InputError) and str(error).startswith(name):
            raise
        raise InputError(f"{name} is damaged, or is not a Skewlens analysis; it was left as it is.") from error
