"""Writes a file so that a kill or a full disk leaves its earlier content whole."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file, readable by its owner alone, that takes the place of `path` once it is complete and on disk."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def replacing_all(folder: Path, names: Iterable[str]) -> Iterator[dict[str, IO[bytes]]]:
    """Files that take their places together. If any cannot, those that had are put back as they were."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as scratch, ExitStack() as undo:
        drafts = {name: Path(scratch, f"new-{name}") for name in names}
        with ExitStack() as writing:
            yield {name: writing.enter_context(replacing(draft)) for name, draft in drafts.items()}
        for name, draft in drafts.items():
            if (folder / name).exists():
                earlier = (folder / name).replace(Path(scratch, f"old-{name}"))
                undo.callback(earlier.replace, folder / name)
            undo.callback(draft.replace(folder / name).unlink)
        undo.pop_all()


def sync_folder(folder: Path) -> None:
    """Make the renames so far survive a power cut. Windows cannot open a folder, and journals them itself."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
