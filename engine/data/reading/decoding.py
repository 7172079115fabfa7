"""From bytes to text. chardet names the encoding, and since nothing can be sure of a code page, the user is asked."""

import codecs
import re

import chardet
import numpy as np

from ...errors import InputError
from ...notes import Note, Remedy, choose
from ...wording import listing, shorten
from ..source import Bytes, Source
from ..spelling import quoted

CODE_PAGES = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_BLOCK, _EXCERPT = 4096, 64 * 1024
_MOST_ANSWERS, _WORDS_SHOWN = 4, 3


def as_utf8(source: Source, expected: str | None = None) -> tuple[Bytes, str, tuple[Note, ...]]:
    """The text in UTF-8 without a byte-order mark, the encoding that it had, and any doubt about that.

    New rows that are not Unicode are `expected` to have the encoding of their training file.
    """
    data, named = source.data, source.options.encoding
    # Only zeros and bytes beyond ASCII tell encodings apart, and a large file may have its first one near the end.
    telling = np.minimum.reduceat(np.frombuffer(data, np.int8), np.arange(0, len(data), _BLOCK)) <= 0
    start = next(iter(np.flatnonzero(telling) * _BLOCK), len(data))
    excerpt = data[start : start + 2 * _EXCERPT]
    ranked = [named] if named else _likely_encodings(excerpt)
    if expected and not named and not ranked[0].startswith("utf"):
        ranked.insert(0, expected)
    try:
        encoding = codecs.lookup(ranked[0]).name
        text = "" if encoding == "utf-8" and not excerpt else str(data, encoding)
    except LookupError as error:
        raise InputError(f"{ranked[0]!r} is not an encoding; try one such as cp1251 or shift_jis.") from error
    except ValueError as error:
        raise InputError(
            f"{source.name} is not valid {ranked[0]} text, a workbook or Parquet. If it is text, name its encoding.",
            "wrong-encoding",
            choose("encoding"),
        ) from error
    if encoding == "utf-8":
        return data[3:] if text.startswith("\ufeff") else data, encoding, ()
    doubts = () if named or encoding.startswith("utf") or excerpt.isascii() else (_doubt(excerpt, ranked),)
    return text.removeprefix("\ufeff").encode(), encoding, doubts


def _likely_encodings(excerpt: bytes) -> list[str]:
    allowed = (*_UNICODE, *CODE_PAGES)
    found = chardet.detect_all(excerpt, True, max_bytes=_EXCERPT, include_encodings=allowed, compat_names=False)
    return ["utf-8" if each["encoding"] in (None, "ascii", "utf-8-sig") else str(each["encoding"]) for each in found]


def _doubt(excerpt: bytes, ranked: list[str]) -> Note:
    """Each answer shows the same few words as its code page spells them. Western is always among them."""
    cells = dict.fromkeys(re.split(rb'[,;\t\r\n" ]', excerpt))
    affected = [cell for cell in cells if not cell.isascii()][:500]
    readings: dict[tuple[str, ...], list[str]] = {}
    for page in dict.fromkeys([ranked[0], "cp1252", *filter(CODE_PAGES.__contains__, ranked), *CODE_PAGES]):
        spelled = tuple(cell.decode(page, "replace") for cell in affected)
        # The excerpt may end inside its last word.
        if page == ranked[0] or "\ufffd" not in "".join(spelled[:-1] or spelled):
            readings.setdefault(spelled, []).append(page)
    answers = list(readings.items())[:_MOST_ANSWERS]
    # The words that most readings disagree on come first.
    shown = sorted(range(len(affected)), key=lambda at: -len({words[at] for words, _ in answers}))[:_WORDS_SHOWN]
    names, remedies = [], []
    for words, pages in answers:
        page = next(filter(pages.__contains__, CODE_PAGES), pages[0])
        names.append(CODE_PAGES.get(page, page))
        remedies.append(Remedy(f"{shorten(words[shown[0]], 20)} ({names[-1]})", {"encoding": page}))
    text = f"The file is not Unicode. It is read as {names[0]}, which gives {quoted(answers[0][0][at] for at in shown)}"
    others = [f"{quoted([words[shown[0]]])} in {name}" for (words, _), name in zip(answers[1:], names[1:], strict=True)]
    text += f"; the first would be {listing(others, 'or')}." if others else "."
    return Note("unclear-encoding", text, tuple(remedies), is_doubt=True)
