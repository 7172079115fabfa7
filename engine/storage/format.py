"""The saved form of an analysis: a manifest and the pieces it names, in a folder or in one zip file.

docs/saved-format.md describes it.
"""

import errno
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


def read_pieces(folder: Folder, manifest: Manifest, name: str, known: Mapping[str, Any] | None = None) -> Snapshot:
    """The pieces in `known` are taken from there, and not read."""
    known = known or {}
    with refusing_damage(name):
        wanted = {piece: file for piece, file in manifest.files.items() if piece not in known}
        records = {piece: codec.read_records((folder / file).read_bytes()) for piece, file in wanted.items()}
        for version in range(manifest.version, VERSION):
            records = UPGRADES[version](records)
        return Snapshot(manifest.title, manifest.description, {**known, **build(records)})


def read_archive(file: Path | IO[bytes], name: str, unread: Collection[str] = ()) -> Snapshot:
    """The pieces named in `unread` are None."""
    with refusing_damage(name), codec.open_zip(file) as archive:
        folder = zipfile.Path(archive)
        return read_pieces(folder, Manifest.read(folder, name), name, dict.fromkeys(unread))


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
    except ImportError:
        raise
    except Exception as error:
        # A piece that is not there, or lies at an impossible place in a zip, is damage. A refusal to read is not.
        if isinstance(error, OSError) and error.errno not in (None, errno.ENOENT, errno.EINVAL):
            raise InputError(f"{name} cannot be read: {str(error.strerror).lower()}.", "unreadable") from error
        if isinstance(error, InputError) and str(error).startswith(name):
            raise
        raise InputError(
            f"{name} is damaged, or is not a Skewlens analysis; it was left as it is.", "damaged"
        ) from error
