"""An analysis's settings as JSON, from which the run command reproduces it on the same file."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..data.dataset import Question
from ..data.source import ReadOptions
from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..training.sampling import Sampling
from ..training.variant import Search, Variant
from .state import Analysis

FORMAT = "skewlens-settings"
VERSION = 1


@dataclass(frozen=True)
class Settings:
    reading: ReadOptions
    question: Question
    variants: tuple[Variant, ...]
    decisions: Decisions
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
        return cls(analysis.source.options, analysis.question, variants, decisions, analysis.unit)

    def dumps(self) -> str:
        fields = {"format": FORMAT, "version": VERSION, **asdict(self), "decisions": self.decisions.to_json()}
        return json.dumps(fields, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def loads(cls, data: bytes, name: str) -> "Settings":
        try:
            fields = json.loads(data)
            if fields["format"] != FORMAT or fields["version"] > VERSION:
                raise InputError(f"{name} is not a settings file that this version of Skewlens can read.")
            return cls(
                ReadOptions(**with_tuples(fields.get("reading", {}))),
                Question(**with_tuples(fields["question"])),
                tuple(map(_variant, with_tuples(fields["variants"]))),
                Decisions.from_json(fields.get("decisions", {})),
                str(fields.get("unit", "rows")),
            )
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{name} is not a valid settings file ({type(error).__name__}: {error}).") from error


def _variant(fields: dict[str, Any]) -> Variant:
    search = Search(**fields["search"]) if fields.get("search") else None
    return Variant(**{**fields, "sampling": Sampling(**fields.get("sampling", {})), "search": search})


def with_tuples(value: Any) -> Any:
    """JSON's lists as the tuples that they were written from."""
    if isinstance(value, dict):
        return {name: with_tuples(item) for name, item in value.items()}
    return tuple(map(with_tuples, value)) if isinstance(value, list) else value
