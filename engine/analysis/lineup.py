"""Changes to the variants of an analysis and to their fits, each from one state to the next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from ..data.dataset import Dataset
from ..errors import InputError
from ..models.registry import ALL_KEYS, DASHBOARD_MODELS, model_spec
from ..notes import Note
from ..storage.keys import settings_key
from ..training.blending import blend, blendable
from ..training.fit import Fit
from ..training.run import import_scores
from ..training.variant import IMPORTED, LONGEST_NAME, Variant
from ..wording import shorten
from .basis import Basis
from .state import AnalysisState

MOST_VARIANTS = 24
# Fits that no variant uses any more are kept within these bounds, so that going back refits nothing.
SPARE_FITS = 12
SPARE_ROWS = 300_000
TOO_FEW_TO_BLEND = Note("too-few-to-blend", "A blend needs two fitted models before it in the list.")


def added(state: AnalysisState, variant: Variant, position: int | None = None) -> AnalysisState:
    """With the variant under a free name and colour. Adding the same id twice adds it once."""
    if state.variant(variant.id) is not None:
        return state
    if len(state.variants) >= MOST_VARIANTS:
        raise InputError(f"An analysis holds at most {MOST_VARIANTS} models. Remove one first.", "too-many-models")
    variants = list(state.variants)
    new = distinct(_checked(variant, state), variants, keeps_colour=position is not None)
    variants.insert(len(variants) if position is None else position, new)
    return arranged(state, variants)


def edited(state: AnalysisState, seen: Variant, wanted: Variant) -> AnalysisState:
    """Under a new name a variant keeps its rule, and stays the model in use."""
    if state.variant(seen.id) != seen:
        raise InputError(f"{seen.name} has been changed or removed since this page was drawn. Look again.", "stale")
    wanted = replace(_checked(wanted, state), id=seen.id)
    if seen.stem and (relabelled := wanted.named_after(seen)) != wanted:
        others = [other for other in state.variants if other.id != seen.id]
        wanted = distinct(relabelled, others, keeps_colour=True)
    if wanted.name != seen.name and wanted.name in (other.name for other in state.variants):
        raise InputError(f"Another model is already called {wanted.name!r}. Choose another name.")
    state = replace(state, decisions=state.decisions.with_name(seen.name, wanted.name))
    if replace(wanted, name=seen.name) != seen:
        state = marked(state, [seen], None)
    return arranged(state, (wanted if old.id == seen.id else old for old in state.variants))


def removed(state: AnalysisState, variant: Variant) -> AnalysisState:
    return arranged(state, (other for other in state.variants if other.id != variant.id))


def rebased(state: AnalysisState, basis: Basis, variants: Sequence[Variant] | None = None) -> AnalysisState:
    """On another reading or question, with the variants that still make sense and one for each new column of scores."""
    dataset, earlier = basis.dataset, state.basis.dataset
    variants = state.variants if variants is None else variants
    if dataset is not None:
        columns = dataset.question.scores
        variants = _with_first_models(state, variants, bool(columns))
        usable = (each for each in variants if (each.column in columns if each.is_imported else dataset.columns))
        variants = [variant.suited_to(dataset.task) for variant in usable]
        for column in columns:
            if all(variant.column != column for variant in variants):
                new = Variant(shorten(column, LONGEST_NAME), IMPORTED, column=column, id=f"scores-{column}")
                variants.append(distinct(new, variants))
    if dataset is None or earlier is None or dataset.fingerprint != earlier.fingerprint:
        state = replace(state, unfinished={})
    return arranged(replace(state, basis=basis), variants)


def with_fits(state: AnalysisState, fits: Iterable[Fit]) -> AnalysisState:
    return arranged(offered(state, fits), state.variants)


def offered(state: AnalysisState, fits: Iterable[Fit]) -> AnalysisState:
    """With these among its spares, until it is next arranged."""
    return replace(state, fits={**state.fits, **{fit.key: fit for fit in fits}})


def marked(state: AnalysisState, variants: Iterable[Variant], why: Note | None) -> AnalysisState:
    """Record why these variants have no fit, unless they have one by now. None leaves them free to be fitted."""
    ids = {variant.id for variant in variants if state.variant(variant.id) and variant.id not in state.links}
    others = {variant_id: note for variant_id, note in state.unfinished.items() if variant_id not in ids}
    # A blend stops waiting for a model that has failed.
    return arranged(
        replace(state, unfinished=others if why is None else others | dict.fromkeys(ids, why)), state.variants
    )


def arranged(state: AnalysisState, variants: Iterable[Variant]) -> AnalysisState:
    """Link each variant to a fit of its very settings on this very dataset, if there is one.

    While the question is at fault, every fit and link is kept: mending it brings them back.
    """
    variants, dataset = tuple(variants), state.basis.dataset
    if dataset is None:
        return replace(state, variants=variants)
    fits, links = _claimed(state, dataset), dict[str, str]()
    unfinished = {variant_id: note for variant_id, note in state.unfinished.items() if note != TOO_FEW_TO_BLEND}
    for position, variant in enumerate(variants):
        members = _members(variants[:position], links, unfinished) if variant.is_blend else ()
        if members is None:
            continue
        if variant.is_blend and len(members) < 2:
            unfinished[variant.id] = TOO_FEW_TO_BLEND
            continue
        linked = [fits[key] for key in (state.links.get(variant.id),) if key in fits]
        fit = next((fit for fit in (*linked, *fits.values()) if fit.answers(dataset, variant, members)), None)
        if fit is None and variant.is_blend:
            fit = blend(dataset, variant, [fits[key] for key in members])
        if fit is None and variant.is_imported:
            scores = state.basis.table.frame[variant.column].to_numpy(dtype=float)[dataset.rows]
            fit = Fit.of(dataset, variant, import_scores(dataset, variant, scores))
        if fit is not None:
            fits.pop(fit.key, None)  # The last in use comes last, and so is the last to be dropped.
            fits[fit.key], links[variant.id] = fit, fit.key
    spares = [key for key in reversed(fits) if key not in links.values()]
    dropped = set(spares[min(SPARE_FITS, SPARE_ROWS // len(dataset.y)) :])
    waiting = {variant.id for variant in variants} - links.keys()
    return replace(
        state,
        variants=variants,
        fits={key: fit for key, fit in fits.items() if key not in dropped},
        links=links,
        unfinished={variant_id: note for variant_id, note in unfinished.items() if variant_id in waiting},
    )


def as_fitted(state: AnalysisState) -> AnalysisState:
    """For a stored state: where a default has changed since, each variant names the value it was fitted with."""
    if (dataset := state.basis.dataset) is None:
        return state
    linked = {variant_id: state.fits[key].with_settings_named(dataset) for variant_id, key in state.links.items()}
    variants = [
        variant.keeping(linked[variant.id].recipe.params, dataset.task) if variant.id in linked else variant
        for variant in state.variants
    ]
    return arranged(offered(state, linked.values()), variants)


def distinct(variant: Variant, others: Sequence[Variant], keeps_colour: bool = False) -> Variant:
    """With a name and a colour of its own. The first variant of a model always gets that model's colour."""
    names, colours = {other.name for other in others}, {other.colour for other in others}
    numbered = (f"{shorten(variant.name, LONGEST_NAME - 3)} {number}" for number in count(2))
    name = variant.name if variant.name not in names else next(name for name in numbered if name not in names)
    own = [ALL_KEYS.index(variant.model)] if variant.model in ALL_KEYS else []
    order = [*([variant.colour] if keeps_colour else own), *range(len(ALL_KEYS), 12), *range(MOST_VARIANTS + 1)]
    return replace(variant, name=name, colour=next(colour for colour in order if colour not in colours))


def _with_first_models(state: AnalysisState, variants: Sequence[Variant], has_scores: bool) -> Sequence[Variant]:
    """Marking a column of scores fits nothing unless asked. Unmarking the last brings the usual models back."""
    had_scores = any(variant.is_imported for variant in variants)
    if has_scores and not had_scores and not (state.basis.question.scores or state.basis.question.reversed_scores):
        return [variant for variant in variants if variant.id in {*state.links, *state.unfinished}]
    if had_scores and not has_scores and all(variant.is_imported for variant in variants):
        return first_variants(DASHBOARD_MODELS)
    return variants


def first_variants(keys: Iterable[str]) -> list[Variant]:
    variants: list[Variant] = []
    for position, key in enumerate(keys):
        variants.append(distinct(Variant(model_spec(key).title, key, id=f"first-{position}"), variants))
    return variants


def _members(
    above: Sequence[Variant], links: Mapping[str, str], unfinished: Mapping[str, Note]
) -> tuple[str, ...] | None:
    """The keys of the fits that a blend is made of; None while any is still to come."""
    hopeful = [each for each in above if each.id not in unfinished or unfinished[each.id].code == "interrupted"]
    wanted = blendable(hopeful)
    return tuple(dict.fromkeys(links[each.id] for each in wanted)) if all(each.id in links for each in wanted) else None


def _claimed(state: AnalysisState, dataset: Dataset) -> dict[str, Fit]:
    fits = dict(state.fits)
    for text, recipe in state.claims.items():
        fit = fits.get(settings_key(dataset.fingerprint, text))
        if fit is not None and not fit.fingerprint:
            fits[fit.key] = replace(fit, fingerprint=dataset.fingerprint, recipe=recipe)
    return fits


def _checked(variant: Variant, state: AnalysisState) -> Variant:
    name = " ".join(variant.name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A model's name needs 1 to {LONGEST_NAME} characters.")
    if state.basis.dataset is not None:
        variant.check(state.basis.dataset.task)
    return replace(variant, name=name)
