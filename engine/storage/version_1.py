"""Brings the records of a version 1 file up to version 2."""

import re
from typing import Any

from .records import Record, transform

# Version 1 named each record after its class.
_TAGS = {
    "Binning": "binning",
    "BoostedTrees": "boosted-trees",
    "BoostingClassifier": "boosting-classifier",
    "BoostingRegressor": "boosting-regressor",
    "Choices": "choices",
    "Column": "column",
    "Condition": "condition",
    "Correction": "calibrator",
    "Costs": "costs",
    "Dataset": "dataset",
    "Decisions": "decisions",
    "Design": "design",
    "Ensemble": "forest-ensemble",
    "Feature": "feature",
    "ForestClassifier": "forest-classifier",
    "ForestRegressor": "forest-regressor",
    "HMEClassifier": "hme-classifier",
    "HMERegressor": "hme-regressor",
    "HandSet": "hand-set",
    "Hinge": "mars-hinge",
    "History": "mlp-history",
    "LinearClassifier": "linear-classifier",
    "LinearRegressor": "linear-regressor",
    "MARSClassifier": "mars-classifier",
    "MARSRegressor": "mars-regressor",
    "MLPClassifier": "mlp-classifier",
    "MLPRegressor": "mlp-regressor",
    "Mixture": "hme-mixture",
    "Network": "mlp-network",
    "OutOfBagCurve": "out-of-bag-curve",
    "PRIMClassifier": "prim-classifier",
    "PRIMRegressor": "prim-regressor",
    "Pin": "pin",
    "PrunableTree": "prunable-tree",
    "PruningCurve": "pruning-curve",
    "Question": "question",
    "ReadOptions": "read-options",
    "Run": "run",
    "Sampling": "sampling",
    "Schema": "schema",
    "Search": "search",
    "SearchLog": "hme-search-log",
    "SizeCurve": "mars-size-curve",
    "Study": "study",
    "StudyCell": "study-cell",
    "Table": "table",
    "Term": "mars-term",
    "Topology": "hme-topology",
    "Trajectory": "prim-trajectory",
    "Tree": "tree",
    "TreeClassifier": "tree-classifier",
    "TreeRegressor": "tree-regressor",
    "Trial": "trial",
    "Variant": "variant",
}
_ANSWERS: dict[str, dict[str, dict[str, Any]]] = {
    "--decimal": {"Decimal point": {"decimal": "."}, "Decimal comma": {"decimal": ","}},
    "--date-order": {"Day first": {"date_order": "dmy"}, "Month first": {"date_order": "mdy"}},
    "--keep-rows": {"Keep such rows": {"keep_rows": True}},
    "--split stratified": {"Split at random": {"split": "stratified"}},
}


def upgrade(pieces: dict[str, Any]) -> dict[str, Any]:
    pieces = transform(pieces, lambda record: Record(_TAGS[record.tag], record.fields))
    table, choices = pieces["table"].fields, pieces["choices"].fields
    doubts = table.pop("doubts").values()
    table["notes"] = tuple(_note(text, is_doubt=text in doubts) for text in table["notes"])
    if dataset := pieces.get("dataset"):
        dataset.fields["notes"] = tuple(map(_note, dataset.fields["notes"]))
    choices["problem"] = _note(choices["problem"]) if choices["problem"] else None
    return pieces


def _note(text: str, is_doubt: bool = False) -> Record:
    """Version 1 kept a note as text, which ended in its remedy as command-line flags."""
    remedies: tuple[Record, ...] = ()
    if hint := re.search(r" \((--[a-z][^)]*)\)\.$", text):
        options = [flag.replace("-", "_") for flag in re.findall(r"--([a-z-]+)", hint[1])]
        answers = _ANSWERS.get(hint[1], {"Change this": dict.fromkeys(options)})
        remedies = tuple(Record("remedy", {"label": label, "changes": changes}) for label, changes in answers.items())
        text = f"{text[: hint.start()]}."
    return Record("note", {"code": "earlier", "text": text, "remedies": remedies, "is_doubt": is_doubt})
