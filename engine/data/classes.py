"""What a target's labels mean: which are one class, which say yes or no, and which say nothing."""

import pandas as pd

from ..errors import InputError
from ..wording import exact
from .spelling import find, key, means_missing, quoted, truth

_MOST_SPELLINGS = 100
_FINDINGS = {"positive": True, "pos": True, "negative": False, "neg": False}


def says(label: str) -> bool | None:
    """Whether the label says yes or no, if it says either."""
    return _FINDINGS.get(key(label), truth(label))


def spellings_by_class(counts: pd.Series) -> dict[str, list[str]]:
    """The labels that are one class, under the commonest of them.

    Labels are one if they differ only in quotes or a closing full stop. Words for yes, words for no, and a word with
    its initial are too, but only if that leaves two classes: among many, 'N' and '0' can be grades of their own.
    """
    labels = counts.index.tolist()
    if not 2 < len(labels) <= _MOST_SPELLINGS:
        return {label: [label] for label in labels}
    bare = [key(label).strip("'\"").removesuffix(".") or label for label in labels]
    meant = [{True: "yes", False: "no", None: text}[says(text)] for text in bare]
    initials = [text[0] if len(text) > 1 and text[0].isalpha() and text[0] in bare else text for text in bare]
    # A third answer, such as 'maybe', does not make 'Yes' and 'Y' two.
    is_answer = len(set(meant)) <= 3 and {"yes", "no"} <= set(meant)
    texts = meant if is_answer else initials if len(set(initials)) == 2 else bare
    classes: dict[str, list[str]] = {}
    for label, text in zip(labels, texts, strict=True):
        classes.setdefault(text, []).append(label)
    return {spellings[0]: spellings for spellings in classes.values()}


def unknown_labels(counts: pd.Series) -> list[str]:
    """Labels such as NA and ? that say the outcome is unknown, as long as two real classes remain.

    'None' is often a class ('complication: None'), so it only means unknown beside yes and no.
    """
    marks = [label for label in counts.index[:1000] if means_missing(label)]
    if len(counts) > len(marks) + 2 or any(says(label) is None for label in counts.index.drop(marks)):
        marks = [label for label in marks if key(label) not in ("none", "nil")]
    return marks if len(counts) - len(marks) >= 2 else []


def match_label(wanted: str, counts: pd.Series, name: str) -> str:
    wanted, labels = str(wanted), counts.index.tolist()
    found = find(wanted, labels)
    if found is None and (number := pd.to_numeric(wanted, errors="coerce")) == number:
        found = find(exact(float(number)), labels)
    if found is None and len(labels) == 2 and says(wanted) is not None and set(map(says, labels)) == {True, False}:
        found = next((label for label in labels if says(label) == says(wanted)), None)
    if found is None:
        raise InputError(f"No row has {name} = {wanted!r}; its values are {quoted(labels[:1000], most=8)}.")
    return found
