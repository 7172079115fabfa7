"""Keeps the user's text as text wherever Streamlit would read it as Markdown."""

import re

_SPECIAL = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns addresses, :emoji: and arrows such as -> into something else even when they are escaped.
_REWRITTEN = re.compile(r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=\S)(?=@)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def plain(text: object) -> str:
    """Escape anything that holds a name or value from the user, once, as it is handed to Streamlit."""
    return _SPECIAL.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", " ".join(str(text).splitlines())))


def model_label(name: str, colour: str) -> str:
    """A model's name in bold after a dot of its colour."""
    return f':color[●]{{foreground="{colour}"}} **{plain(name)}**'
