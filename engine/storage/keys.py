"""How the key of a fit is made. Saved files hold such keys, so this is part of the format."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any


def settings_text(fields: Mapping[str, Any]) -> str:
    """A variant's fields as JSON, less its name and colour."""
    return json.dumps({**fields, "name": "", "colour": 0}, sort_keys=True, default=float)


def settings_key(fingerprint: str, text: str) -> str:
    return hashlib.sha256(f"[{json.dumps(fingerprint)}, {text}]".encode()).hexdigest()[:24]
