"""Threshold rules as they are typed, such as 'recall:0.8', and as they are read out."""

import math
from dataclasses import dataclass, replace

from ..errors import InputError
from ..wording import exact, listing, number, percent
from .business import Costs, Terms
from .rule_kinds import CONFIDENCE_ASKED, KINDS, RuleKind
from .typed import read_number, readings


@dataclass(frozen=True)
class ThresholdRule:
    """One of `KINDS` with the numbers typed after it, percentages as shares."""

    kind: str
    numbers: tuple[float, ...] = ()

    @property
    def entry(self) -> RuleKind:
        return KINDS[self.kind]

    @property
    def is_guaranteed(self) -> bool:
        return self.entry.guarantee is not None

    @property
    def goal(self) -> float:
        return self.numbers[0]

    @property
    def confidence(self) -> float:
        return self.numbers[1] if len(self.numbers) > 1 else CONFIDENCE_ASKED.default

    @property
    def spelling(self) -> str:
        numbers = self.entry.separator.join(map(exact, self.numbers))
        return f"{self.kind}:{numbers}" if numbers else self.kind

    @property
    def title(self) -> str:
        return self.fill(self.entry.title)

    @property
    def note(self) -> str:
        """What the rule assumes, to be said where its goal was reached."""
        return self.entry.note

    def fill(self, template: str) -> str:
        goal = self.goal if self.numbers else 0.0
        return template.format(
            share=percent(goal), number=number(goal), exact=exact(goal), sure=percent(self.confidence)
        )

    def own_terms(self, terms: Terms) -> Terms:
        """Costs that the rule spells out, as in 'cost:1,10', replace those of `terms`."""
        if self.kind == "cost" and self.numbers:
            return replace(terms, costs=Costs(fp=self.numbers[0], fn=self.numbers[1]))
        return terms


def parse_rule(text: str | float) -> ThresholdRule:
    """Read a rule. A bare number is a fixed threshold, and any share may be typed as 0.8 or 80%."""
    name, _, rest = str(text).strip().lower().partition(":")
    if not rest and readings(name):
        name, rest = "fixed", name
    if name == "alerts" and rest.endswith("%"):
        name = "alert-share"
    if name not in KINDS:
        examples = [known.example for known in KINDS.values()]
        raise InputError(f"{text!r} is not a threshold rule. Use {listing(examples, 'or', len(examples))}.")
    kind = KINDS[name]
    texts = rest.split(kind.separator) if rest else []
    numbers = tuple(read_number(each, blank.limits) for each, blank in zip(texts, kind.blanks, strict=False))
    if len(texts) not in (kind.lengths or (len(kind.blanks),)) or not all(map(math.isfinite, numbers)):
        raise InputError(f"The threshold rule {text!r} must be written like {kind.example}.")
    for blank, value in zip(kind.blanks, numbers, strict=False):
        # Costs that are both 0 leave nothing to choose by.
        if not blank.accepts(value) or numbers == (0, 0):
            raise InputError(f"The threshold rule {text!r} needs {blank.needs}, as in {kind.example}.")
    return ThresholdRule(name, numbers)
