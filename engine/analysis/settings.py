"""An analysis's settings as JSON, from which the run command reproduces it on the same file."""

import json
from dataclasses import asdict, dataclass, field, replace

from ..data.dataset import Question
from ..data.source import ReadOptions
from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..training.variant import Search, Variant
from .state import Analysis

FORMAT = "skewlens-settings"
VERSION = 1


@dataclass(frozen=True)
class Settings:
    question: Question
    variants: tuple[Variant, ...]
    reading: ReadOptions = field(default_factory=ReadOptions)
    decisions: Decisions = field(default_factory=Decisions)
    unit: str = "rows"

    @classmethod
    def of(cls, analysis: Analysis) -> "Settings":
        assert analysis.source is not None
        assert analysis.question is not None
        # A time budget would end elsewhere on another machine, so the file asks for the trials that were run.
        trials = {result.name: len(result.run.trials) for result in analysis.results()}
        variants = tuple(
            replace(variant, search=Search(trials[variant.name])) if trials.get(variant.name) else variant
            for variant in analysis.lineup.variants
        )
        renamed = {
            old.key(analysis.require_dataset()): new.key(analysis.require_dataset())
            for old, new in zip(analysis.lineup.variants, variants, strict=True)
        }
        decisions = analysis.decisions
        decisions = replace(
            decisions,
            by_hand={renamed[key]: entry for key, entry in decisions.by_hand.items() if key in renamed},
            pins=tuple(replace(pin, key=renamed[pin.key]) for pin in decisions.pins if pin.key in renamed),
        )
        assert analysis.table is not None
        # Kinds of columns that the table no longer has would be refused by the run command.
        reading = replace(analysis.source.options, kinds=analysis.table.reading.kinds)
        return cls(analysis.question, variants, reading, decisions, analysis.unit)

    def dumps(self) -> str:
        fields = {"format": FORMAT, "version": VERSION, **asdict(self)}
        return json.dumps(fields, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def loads(cls, data: bytes, name: str) -> "Settings":
        import pydantic  # Only a file of settings needs it.

        try:
            fields = json.loads(data)
            is_known = fields.pop("format") == FORMAT and fields.pop("version") <= VERSION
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
        return replace(settings, variants=tuple(map(_with_tuples, settings.variants)))


def _with_tuples(variant: Variant) -> Variant:
    """A setting such as a network's layers is a tuple, which JSON wrote as a list."""
    params = {name: tuple(value) if isinstance(value, list) else value for name, value in variant.params.items()}
    return replace(variant, params=params)
