"""What calamine does not tell about an xlsx file: which cells show percentages, and what loading a sheet would cost."""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from xml.etree import ElementTree

from ..limits import MOST_BYTES, check_bytes

_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)', re.DOTALL)
_CORNER = re.compile(rb'dimension ref="[A-Z\d]*:([A-Z]+)(\d+)"')
_SHARED_TEXT = re.compile(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d+)')
_BUILT_IN_PERCENTAGES = {"9", "10"}
_HEAD_SIZE = 1024**2
_SMALLEST_CELL = len('<c t="s"><v>0</v></c>')
_FAR_ROWS, _FAR_COLUMNS, _MOST_STRAYS = 1000, 100, 20


class Package:
    """The parts of a workbook. One of another format, such as xls or ods, has none."""

    def __init__(self, data: bytes) -> None:
        is_zip = data.startswith(b"PK")
        self._archive = zipfile.ZipFile(io.BytesIO(data)) if is_zip else zipfile.ZipFile(io.BytesIO(), "w")
        self._data = data
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/") for link in links}
        self._sheets = {
            sheet.get("name", ""): paths[link]
            for sheet in self._elements("xl/workbook.xml", "sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and paths.get(link, "").endswith(".xml")
        }

    def _part(self, path: str, size: int = -1) -> bytes:
        if path not in self._archive.namelist():
            return b""
        with self._archive.open(path) as part:
            return part.read(size)

    def _size(self, path: str) -> int:
        return self._archive.getinfo(path).file_size if path in self._archive.namelist() else 0

    def _elements(self, path: str, *tags: str) -> list[ElementTree.Element]:
        part = self._part(path)
        return ElementTree.fromstring(part).findall(".//{*}" + "/{*}".join(tags)) if part else []

    def check_text_size(self, name: str) -> None:
        """A workbook stores a repeated text once, and loading copies it into every cell."""
        most_cells = sum(map(self._size, self._sheets.values())) // _SMALLEST_CELL
        if self._size("xl/sharedStrings.xml") * most_cells <= MOST_BYTES:
            return
        sizes = list(map(len, re.split(rb"</(?:\w+:)?si>", self._part("xl/sharedStrings.xml"))))
        if max(sizes) * most_cells > MOST_BYTES:
            used = Counter(
                int(at[1]) for path in self._sheets.values() for at in _SHARED_TEXT.finditer(self._part(path))
            )
            check_bytes(sum(size * used[at] for at, size in enumerate(sizes)), name)

    def percent_columns(self, sheet: str) -> set[int]:
        """The positions of the columns most of whose first numbers are shown as percentages."""
        if not self._percent_styles or sheet not in self._sheets:
            return set()
        votes = Counter[bytes]()
        for letters, _, attributes, content in _CELL.findall(self._part(self._sheets[sheet], _HEAD_SIZE)):
            if content and not re.search(rb' t="[^n]', attributes):
                style = re.search(rb' s="(\d+)"', attributes)
                votes[letters] += 1 if style and int(style[1]) in self._percent_styles else -1
        return {_position(letters) - 1 for letters, vote in votes.items() if vote > 0}

    @cached_property
    def _percent_styles(self) -> set[int]:
        own = self._elements("xl/styles.xml", "numFmts", "numFmt")
        # A sign in quotation marks or after a backslash is only printed, and does not multiply by 100.
        codes = {each.get("numFmtId"): re.sub(r'"[^"]*"|[\\_].', "", each.get("formatCode", "")) for each in own}
        formats = _BUILT_IN_PERCENTAGES | {number for number, code in codes.items() if "%" in code}
        styles = self._elements("xl/styles.xml", "cellXfs", "xf")
        return {at for at, style in enumerate(styles) if style.get("numFmtId") in formats}

    def without_strays(self) -> tuple[bytes, dict[str, list[str]]]:
        """The workbook without the few cells that lie far from all others, and their addresses by sheet.

        calamine would allocate every empty cell on the way to them.
        """
        strays = {sheet: found for sheet, path in self._sheets.items() if (found := self._strays(path))}
        if not strays:
            return self._data, {}
        by_path = {self._sheets[sheet]: addresses for sheet, addresses in strays.items()}
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
            for path in dict.fromkeys(self._archive.namelist()):
                part = self._part(path)
                copy.writestr(path, _without(part, by_path[path]) if path in by_path else part)
        return buffer.getvalue(), strays

    def _strays(self, path: str) -> list[str]:
        corner = _CORNER.search(self._part(path, 4096))
        if not corner or _position(corner[1]) * int(corner[2]) < self._size(path) / 4:
            return []
        filled = [(letters, int(row)) for letters, row, _, content in _CELL.findall(self._part(path)) if content]
        last_row = _last_before_gap((row for _, row in filled), _FAR_ROWS)
        last_column = _last_before_gap((_position(letters) for letters, _ in filled), _FAR_COLUMNS)
        far = [(letters, row) for letters, row in filled if row > last_row or _position(letters) > last_column]
        return [f"{letters.decode()}{row}" for letters, row in far]


def _without(sheet: bytes, addresses: list[str]) -> bytes:
    return _CELL.sub(lambda cell: b"" if (cell[1] + cell[2]).decode() in addresses else cell[0], sheet)


def _last_before_gap(places: Iterable[int], gap: int) -> int:
    """The last row or column before a gap that has only a few cells beyond it."""
    ordered = sorted(places)
    tail = ordered[max(len(ordered) - _MOST_STRAYS - 1, len(ordered) // 2) :]
    return next((place for place, following in pairwise(tail) if following - place > gap), max(tail, default=0))


def _position(letters: bytes) -> int:
    """Of a column such as AB, from 1."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
