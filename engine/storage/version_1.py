"""Brings the records of a version 1 file up to version 2."""

import re
from collections.abc import Iterable
from typing import Any

from .keys import settings_key, settings_text
from .records import Record, transform
from .version_1_defaults import DEFAULTS
from .version_1_question import RELEASED_QUESTION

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
    pieces = transform(pieces, _upgrade_record)
    choices, dataset = pieces["choices"].fields, pieces.get("dataset")
    runs = {name.removeprefix("run-"): pieces.pop(name) for name in list(pieces) if name.startswith("run-")}
    fitting, links, claims = choices.pop("fitting"), {}, {}
    fits = {key: _fit(key, "", Record("variant", {"name": "", "model": ""}), run) for key, run in runs.items()}
    for position, variant in enumerate(choices["variants"]):
        text = settings_text(transform(variant, lambda record: record.fields))
        variant.fields["id"] = f"first-{position}"
        if dataset is None:
            # The question is at fault, so which run is whose shows only once it is mended.
            variant.fields["params"] = _former_defaults(variant, _task_of(runs.values())) | variant.fields["params"]
            claims[text] = variant
        elif (key := settings_key(dataset.fields["fingerprint"], text)) in runs:
            recipe = _recipe(variant, runs[key], dataset.fields["task"])
            links[variant.fields["id"]], fits[key] = key, _fit(key, dataset.fields["fingerprint"], recipe, runs[key])
    cut_off = Record("note", {"code": "interrupted", "text": "This fit had not finished when the analysis was saved."})
    unfinished = {each.fields["id"]: cut_off for each in choices["variants"] if each.fields["name"] in fitting}
    choices |= {"links": links, "claims": claims, "unfinished": unfinished}
    return pieces | {f"fit-{key}": fit for key, fit in fits.items()}


def upgrade_settings(fields: dict[str, Any]) -> dict[str, Any]:
    """The same for the JSON of a settings file."""
    decisions = fields.get("decisions", {}) | {"recommends_by_auc": True}
    decisions["pins"] = [_pin(pin) for pin in decisions.get("pins", ())]
    return fields | {"question": RELEASED_QUESTION | fields["question"], "decisions": decisions, "defaults": DEFAULTS}


def _upgrade_record(record: Record) -> Record:
    tag, fields = _TAGS[record.tag], record.fields
    match tag:
        case "table":
            doubts = fields.pop("doubts").values()
            fields["notes"] = tuple(_note(text, is_doubt=text in doubts) for text in fields["notes"])
        case "dataset":
            fields["notes"] = tuple(map(_note, fields["notes"]))
        case "choices":
            fields["problem"] = _note(fields["problem"]) if fields["problem"] else None
        case "question":
            fields = RELEASED_QUESTION | fields
        case "decisions":
            fields["recommends_by_auc"] = True
        case "pin":
            fields = _pin(fields)
        case "run" if fields["model"] is not None:
            model = fields["model"]
            key = model.tag.rpartition("-")[0].replace("linear", "logistic")
            model.fields = DEFAULTS.get(key, {}).get(_task_of([record]), {}) | model.fields
    return Record(tag, fields)


def _fit(key: str, fingerprint: str, recipe: Record, run: Record) -> Record:
    return Record("fit", {"key": key, "fingerprint": fingerprint, "recipe": recipe, "run": run})


def _recipe(variant: Record, run: Record, task: str) -> Record:
    """The stored estimator tells what the defaults were, except where a search has moved on from them."""
    model, tuned = run.fields["model"], run.fields["params"]
    stored = {} if model is None else model.fields
    fitted_with = {name: value for name, value in stored.items() if not name.endswith("_") and name != "random_state"}
    untouched = {name: value for name, value in fitted_with.items() if name not in tuned}
    params = _former_defaults(variant, task) | untouched | variant.fields["params"]
    return Record("variant", variant.fields | {"name": "", "colour": 0, "id": "", "params": params})


def _former_defaults(variant: Record, task: str) -> dict[str, Any]:
    return DEFAULTS.get(variant.fields["model"], {}).get(task, {})


def _task_of(runs: Iterable[Record]) -> str:
    models = [run.fields["model"] for run in runs if run.fields["model"] is not None]
    return "regression" if models and models[-1].tag.endswith("-regressor") else "classification"


def _pin(fields: dict[str, Any]) -> dict[str, Any]:
    """Version 1 kept a pin's label as text, which named the rows that it was chosen on."""
    rows = re.search(r"\b(test|validation|reserved|all) rows", fields.pop("reason", ""))
    return fields | {"part": rows[1] if rows else "test"}


def _note(text: str, is_doubt: bool = False) -> Record:
    """Version 1 kept a note as text, which ended in its remedy as command-line flags."""
    remedies: tuple[Record, ...] = ()
    if hint := re.search(r" \((--[a-z][^)]*)\)\.$", text):
        options = [flag.replace("-", "_") for flag in re.findall(r"--([a-z-]+)", hint[1])]
        answers = _ANSWERS.get(hint[1], {"Change this": dict.fromkeys(options)})
        remedies = tuple(Record("remedy", {"label": label, "changes": changes}) for label, changes in answers.items())
        text = f"{text[: hint.start()]}."
    return Record("note", {"code": "earlier", "text": text, "remedies": remedies, "is_doubt": is_doubt})
