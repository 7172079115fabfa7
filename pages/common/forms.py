"""Form fields made from parameter specs."""

import math
from collections.abc import Mapping
from typing import Any

import streamlit as st

from engine.evaluation.typed import read_number
from engine.models.parameters import Choice, Flag, Number, Parameter, WholeNumbers
from engine.wording import exact

_OWN_NUMBER = "A set number"


def settings(parameters: tuple[Parameter, ...], values: Mapping[str, Any], key: str) -> dict[str, Any]:
    """Draw every setting that has an effect, and return all values. They are checked when they are applied."""
    edited = dict(values)
    usual = st.container()
    rare = st.expander("More settings") if any(parameter.advanced for parameter in parameters) else usual
    for area, advanced in ((usual, False), (rare, True)):
        drawn = 0
        for parameter in parameters:
            if parameter.advanced == advanced and parameter.applies(edited):
                if drawn % 2 == 0:
                    columns = area.columns(2)
                with columns[drawn % 2]:
                    edited[parameter.name] = _field(parameter, values[parameter.name], f"{key}-{parameter.name}")
                drawn += 1
    return edited


def _field(parameter: Parameter, value: Any, key: str) -> Any:
    common: dict[str, Any] = {"help": parameter.help, "key": key, "persist_state": "session"}
    match parameter:
        case Number():
            return _number(parameter, value, common)
        case Choice():
            options = list(parameter.options)
            labels = list(parameter.options.values())
            return options[labels.index(st.selectbox(parameter.label, labels, options.index(value), **common))]
        case Flag():
            return st.toggle(parameter.label, value, **common)
        case WholeNumbers():
            typed = st.text_input(parameter.label, ", ".join(map(str, value)), **common)
            words = typed.replace(",", " ").split()
            return tuple(map(int, words)) if all(word.isdecimal() for word in words) else typed
    raise TypeError(f"No form field for {type(parameter).__name__}.")


def _number(parameter: Number, value: Any, common: dict[str, Any]) -> Any:
    if parameter.named:
        labels = [*parameter.named.values(), _OWN_NUMBER]
        picked = st.selectbox(parameter.label, labels, labels.index(parameter.named.get(value, _OWN_NUMBER)), **common)
        if picked != _OWN_NUMBER:
            return list(parameter.named)[labels.index(picked)]
        if value in parameter.named:
            value = parameter.low if parameter.typical is None else parameter.typical
            value = int(value) if parameter.whole else float(value)
        common = {**common, "key": f"{common['key']}-number", "label_visibility": "collapsed"}
    # A field with limits would drop a number outside them in silence. The spec refuses it, with the reason.
    if parameter.whole and isinstance(value, int):
        return st.number_input(parameter.label, value=value, **common)
    typed = st.text_input(parameter.label, exact(value), **common)
    limits = (0.0, 1.0) if parameter.whole else (parameter.low, parameter.high)
    number = read_number(typed, limits)
    return value if number == value else typed if math.isnan(number) else number
