"""When two names or labels are the same one, spelled differently."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from ..errors import InputError
from ..wording import listing, shorten

# Terminal colour codes, control characters, soft hyphens, zero-width spaces and byte-order marks.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_FULL_STOP = re.compile(r"(?<=[^\W\d]{2})\.$")
_PADDED_NUMBER = re.compile(r"^0+(?=\d)|\.0*$")

MISSING_MARKERS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "null", "(null)", "<na>", "\\n", "?", "-", "--", "–", "—"}
    | {".", "..", "missing", "(blank)", "none", "nil", "unknown", "not available", "k.a.", "n/d"}
    | {"inf", "+inf", "-inf", "infinity", "-infinity", "∞", "-∞"}
)
SPREADSHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!"})
TRUTHS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "ja", "oui", "si", "sí", "sim"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "falsch", "faux", "falso", "nein", "nee", "non", "não"), False),
}


def tidy(text: str) -> str:
    """The text as it looks on screen: nothing invisible, single spaces, and accents joined to their letters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def key(text: str) -> str:
    """Equal for texts that differ only in case, spaces, Unicode form or a closing full stop."""
    return _FULL_STOP.sub("", unicodedata.normalize("NFKC", tidy(text)).casefold())


def loose_key(text: str) -> str:
    """Also equal for a code before and after a spreadsheet has treated it as a number: 007, 7 and 7.0."""
    return _PADDED_NUMBER.sub("", key(text))


def letters_key(text: str) -> str:
    """Also equal for 'Self-employed' and 'self_employed', or 'Côte' and 'Cote'. Signs, as in A+ and A-, still count."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", key(text)))
    return re.sub(r"(?<=[^\W\d])[ _./'-]+(?=\w)|(?<=\d)[ _]+(?=\D)| (?=\W)|(?<=\W) ", "", bare.replace("–", "-"))


def truth(text: str) -> bool | None:
    """Whether the text says yes or no, if it says either."""
    return TRUTHS.get(loose_key(text))


def means_missing(text: str) -> bool:
    """Whether the text stands for 'no value' where a number or a date is expected."""
    if text[-1:].isdigit():
        return False
    return (folded := key(text)) in MISSING_MARKERS or folded in SPREADSHEET_ERRORS


def words(name: str) -> list[str]:
    """The lower-case words of a column name, such as ['customer', 'id'] for 'customerID'."""
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def find(wanted: str, names: Iterable[str]) -> str | None:
    """The name that `wanted` stands for: the very one, or else the only one that is spelled like it."""
    names = list(names)
    if wanted in names:
        return wanted
    for fold in (key, loose_key, lambda text: re.sub(r"[ _]", "", key(text))):
        target = fold(wanted)
        if len(alike := [name for name in names if fold(name) == target]) == 1:
            return alike[0]
    return None


def require(wanted: str, names: Iterable[str], noun: str = "column") -> str:
    names = list(names)
    if (found := find(wanted, names)) is not None:
        return found
    close = get_close_matches(wanted, names, n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"choose {quoted(names, 'or', 12)}."
    raise InputError(f"There is no {noun} named {wanted!r}; {advice}")


def quoted(texts: Iterable[str], joiner: str = "and", most: int = 5) -> str:
    """The user's names or values as a list inside a sentence."""
    return listing([f"'{shorten(tidy(text), 48)}'" for text in texts], joiner, most)
