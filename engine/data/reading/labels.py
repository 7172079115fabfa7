"""Categories and free text."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..spelling import SPREADSHEET_ERRORS, key, tidy

_FEW_LEVELS = 20
_WORDS_IN_A_SENTENCE = 6

Respelled = tuple[tuple[str, str | None], ...]


class Labels:
    """A column's distinct spellings, and which of them each cell has."""

    def __init__(self, cells: pa.ChunkedArray) -> None:
        encoded = cells.dictionary_encode().combine_chunks()
        self.spellings: pa.Array = encoded.dictionary
        self.codes: pa.Array = encoded.indices
        self._filled = len(cells) - cells.null_count

    def are_free_text(self) -> bool:
        """Whether most cells stand alone, or many are sentences of their own."""
        distinct = len(self.spellings)
        if distinct <= _FEW_LEVELS:
            return False
        return distinct > 0.7 * self._filled or (distinct > 0.2 * self._filled and are_sentences(self.spellings))

    def categories(self) -> tuple[pd.Categorical, Respelled]:
        """The column with each label spelled one way, and the cells that were spelled otherwise."""
        if _are_plainly_distinct(self.spellings):
            order = pc.sort_indices(self.spellings)
            return self._recoded(np.argsort(order), self.spellings.take(order)), ()
        spellings = [tidy(text) for text in self.spellings.to_pylist()]
        alike: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        keys = list(map(key, spellings))
        counts = np.ones(len(keys), dtype=int)
        if len(set(keys)) < len(keys):
            counts = np.bincount(self.codes.drop_null(), minlength=len(keys))
        for folded, text, times in zip(keys, spellings, counts.tolist(), strict=True):
            alike[folded][text] += times
        chosen = {folded: _usual(forms) for folded, forms in alike.items() if _is_label(folded)}
        return self._relabelled([chosen.get(folded) for folded in keys])

    def _relabelled(self, labels: list[str | None]) -> tuple[pd.Categorical, Respelled]:
        pairs = zip(self.spellings.to_pylist(), labels, strict=True)
        return self._categorical(labels), tuple((cell, label) for cell, label in pairs if cell and cell != label)

    def _categorical(self, labels: list[str | None]) -> pd.Categorical:
        """The column with each of its spellings replaced by a label."""
        replacements = pa.array(labels, pa.string())
        levels = pc.unique(replacements).drop_null().sort()
        return self._recoded(pc.index_in(replacements, levels).fill_null(-1).to_numpy(), levels)

    def _recoded(self, positions: np.ndarray, levels: pa.Array) -> pd.Categorical:
        codes = pc.take(positions.astype(np.min_scalar_type(-len(levels) - 1)), self.codes).fill_null(-1).to_numpy()
        return pd.Categorical.from_codes(codes, pd.Index(pd.array(levels, dtype="str")), validate=False)


def _are_plainly_distinct(spellings: pa.Array) -> bool:
    """Whether there is nothing to tidy or merge, which spares a column of many codes the work."""
    plain = pc.all(pc.match_substring_regex(spellings, r"^[\w-]+( [\w-]+)*$")).as_py()
    return bool(plain) and len(pc.unique(pc.ascii_lower(spellings))) == len(spellings)


def _is_label(folded: str) -> bool:
    return bool(folded) and folded not in SPREADSHEET_ERRORS


def _usual(forms: dict[str, int]) -> str:
    """The commonest spelling; where several are common, the one with the fewest capitals."""
    if len(forms) == 1:
        return next(iter(forms))
    common = [text for text, times in forms.items() if 2 * times >= max(forms.values())]
    return min(common, key=lambda text: (sum(map(str.isupper, text)), -forms[text], len(text), text))


def hardly_repeat(cells: pa.ChunkedArray) -> bool:
    """Whether a long column is nearly all distinct, going by the pairs of equal cells among a random few."""
    if len(cells) < 100_000 or len(pc.unique(cells[:1000])) < 1000:
        return False
    # A filter goes chunk by chunk, where `take` would first join them.
    drawn = cells.filter(np.random.default_rng(0).integers(25, size=len(cells), dtype=np.uint8) == 0)
    return (len(drawn) - len(pc.unique(drawn))) * 25**2 < 0.1 * len(cells)


def are_sentences(texts: pa.Array | pa.ChunkedArray) -> bool:
    spaces = pc.mean(pc.count_substring(texts[:1000], " ")).as_py() or 0
    return bool(spaces + 1 >= _WORDS_IN_A_SENTENCE)


def free_text(cells: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    trimmed = pc.ascii_trim_whitespace(cells)
    blank = pc.equal(pc.binary_length(trimmed), 0)
    return pd.array(pc.if_else(blank, None, trimmed) if pc.any(blank).as_py() else trimmed, dtype="str")
