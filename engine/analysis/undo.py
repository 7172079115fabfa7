"""What a change sets aside, in words, and the way back. Going back leaves later work as it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..training.fit import Fit
from ..training.result import Result
from ..training.variant import Variant
from ..wording import count, listing
from . import lineup
from .basis import Basis
from .state import AnalysisState

Change = Callable[[AnalysisState], AnalysisState]


@dataclass(frozen=True, eq=False)
class Undo:
    """Where `revert` goes back to another reading or question, `basis` is that, and `fits` are those set aside."""

    text: str
    revert: Change
    basis: Basis | None = None
    fits: Sequence[Fit] = ()


def attached_work(state: AnalysisState, results: Sequence[Result]) -> str:
    """What goes with these results when they are replaced, such as '2 pins and 20 tuning trials'; or ''."""
    keys, decisions = {result.key for result in results}, state.decisions
    amounts = {
        "hand-set threshold": sum(key in keys for key in (*decisions.by_hand, *decisions.review_by_hand)),
        "pin": sum(pin.key in keys for pin in decisions.pins),
        "tuning trial": sum(len(result.run.trials) for result in results),
    }
    return listing([count(amount, noun) for noun, amount in amounts.items() if amount])


def undo_removal(before: AnalysisState, variant: Variant) -> Undo:
    results = _results_of(before, variant)
    fits, position = [before.fits[result.key] for result in results], before.variants.index(variant)
    text = f"Removed {variant.name}{_with(attached_work(before, results))}."
    return Undo(text, lambda state: lineup.with_fits(lineup.added(state, variant, position), fits))


def undo_edit(before: AnalysisState, after: AnalysisState, seen: Variant) -> Undo | None:
    """None unless the edit has set a result aside."""
    results, put = _results_of(before, seen), after.variant(seen.id)
    if not results or put is None or after.links.get(seen.id) == results[0].key:
        return None
    fits = [before.fits[results[0].key]]
    text = f"The earlier fit of {seen.name} is set aside{_with(attached_work(before, results))}."
    return Undo(text, lambda state: lineup.with_fits(lineup.edited(state, put, seen), fits))


def undo_rebase(before: AnalysisState, after: AnalysisState) -> Undo | None:
    """None unless the new reading or question has set results aside."""
    kept = {result.key for result in after.results}
    if not (lost := [result for result in before.results if result.key not in kept]):
        return None
    # Only these are held on to, so that the spare fits of that time can go.
    basis, earlier, fits = before.basis, before.variants, [before.fits[result.key] for result in before.results]
    adapted, rules = after.variants, (before.decisions.rule, before.decisions.own_rules)

    def revert(state: AnalysisState) -> AnalysisState:
        originals, adapted_ids = {each.id: each for each in earlier}, {each.id for each in adapted}
        variants = [originals.get(each.id, each) if each in adapted else each for each in state.variants]
        for position, variant in enumerate(earlier):
            if variant.id not in adapted_ids and state.variant(variant.id) is None:
                variants.insert(position, lineup.distinct(variant, variants, keeps_colour=True))
        if state.decisions.needs_reserved_rows and not basis.question.reserved_share:
            state = replace(state, decisions=replace(state.decisions, rule=rules[0], own_rules=rules[1]))
        return lineup.rebased(lineup.offered(state, fits), basis, variants)

    models = count(len(lost), "fitted model")
    return Undo(
        f"That change set aside {models}{_with(attached_work(before, lost))}.",
        revert,
        basis,
        [before.fits[result.key] for result in lost],
    )


def _results_of(state: AnalysisState, variant: Variant) -> list[Result]:
    return [result for result in state.results if result.variant.id == variant.id]


def _with(work: str) -> str:
    return f", with {work}" if work else ""
