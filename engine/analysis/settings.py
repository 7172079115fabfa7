"""An analysis's settings as JSON, from which the run command reproduces it on the same file."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..data.dataset import Dataset, Question
from ..data.source import ReadOptions
from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..storage import version_1
from ..storage.keys import settings_key, settings_text
from ..training.blending import key_among
from ..training.variant import Search, Variant
from .state import AnalysisState

FORMAT = "skewlens-settings"
VERSION = 2
UPGRADES = {1: version_1.upgrade_settings}


@dataclass(frozen=True)
class Settings:
    """`defaults` has those of the time, by model and task, so that a changed default does not change the numbers.

    Pins and hand-set thresholds hold for one model on one dataset. So in a file, their keys are made from the
    dataset's fingerprint and the variant as `written` there.
    """

    question: Question
    variants: tuple[Variant, ...]
    reading: ReadOptions = field(default_factory=ReadOptions)
    decisions: Decisions = field(default_factory=Decisions)
    unit: str = "rows"
    defaults: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    written: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, state: AnalysisState) -> "Settings":
        basis, dataset = state.basis, state.basis.require_dataset()
        # A time budget would end elsewhere on another machine, so the file asks for the trials that were run.
        trials = {result.variant.id: len(result.run.trials) for result in state.results}
        variants = tuple(
            replace(variant, search=Search(trials[variant.id])) if trials.get(variant.id) else variant
            for variant in state.variants
            if not variant.is_external
        )
        keys = {
            state.links[variant.id]: settings_key(dataset.fingerprint, settings_text(_as_written(variant)))
            for variant in variants
            if variant.id in state.links
        }
        defaults: dict[str, dict[str, dict[str, Any]]] = {
            variant.model: {dataset.task: variant.defaults(dataset.task)} for variant in variants if variant.is_native
        }
        # Options about columns and rows that the table no longer has would be refused by the run command.
        applied = {name: getattr(basis.table.reading, name) for name in ("kinds", "keep_marks", "drop_rows")}
        reading = replace(basis.source.options, **applied)
        return cls(basis.question, variants, reading, state.decisions.rekeyed(keys), state.unit, defaults)

    def on(self, dataset: Dataset) -> tuple[tuple[Variant, ...], Decisions]:
        """The variants and decisions as they apply to this dataset today."""
        variants = tuple(
            variant.keeping(_with_tuples(self.defaults.get(variant.model, {}).get(dataset.task, {})), dataset.task)
            for variant in self.variants
        )
        for variant in variants:
            variant.check(dataset.task)
        pairs = zip(self.written, variants, strict=False)
        keys = {
            settings_key(dataset.fingerprint, text): key_among(variants, variant, dataset) for text, variant in pairs
        }
        return variants, self.decisions.rekeyed(keys)

    def dumps(self) -> str:
        fields = {
            "format": FORMAT,
            "version": VERSION,
            **asdict(self),
            "variants": list(map(_as_written, self.variants)),
        }
        del fields["written"]
        return json.dumps(fields, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def loads(cls, data: bytes, name: str) -> "Settings":
        import pydantic  # Only a file of settings needs it.

        try:
            fields = json.loads(data)
            version = fields.pop("version")
            is_known = fields.pop("format") == FORMAT and 1 <= version <= VERSION
            fields["written"] = tuple(map(settings_text, fields.get("variants", ())))
            for older in range(version, VERSION) if is_known else ():
                fields = UPGRADES[older](fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{name} is not a settings file, such as the settings.json of a run.") from error
        if not is_known:
            raise InputError(f"{name} is not a settings file that this version of Skewlens can read.")
        try:
            settings = pydantic.TypeAdapter(cls).validate_python(fields, extra="forbid")
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            where, why = ".".join(map(str, fault["loc"])), fault.get("ctx", {}).get("error", fault["msg"])
            raise InputError(f"The entry {where!r} of {name} cannot be used: {str(why).rstrip('.')}.") from error
        variants = tuple(replace(variant, params=_with_tuples(variant.params)) for variant in settings.variants)
        return replace(settings, variants=variants)


def _as_written(variant: Variant) -> dict[str, Any]:
    return {name: value for name, value in asdict(variant).items() if name not in ("id", "external")}


def _with_tuples(params: Any) -> dict[str, Any]:
    """A setting such as a network's layers is a tuple, which JSON wrote as a list."""
    return {name: tuple(value) if isinstance(value, list) else value for name, value in params.items()}
