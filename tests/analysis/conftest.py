import threading

import pytest

from engine.models.linear import LinearClassifier


@pytest.fixture
def held_fits(monkeypatch):
    """Linear fits with alpha 7 wait, reporting progress, until the event is set; those with alpha 13 fail."""
    release, fit = threading.Event(), LinearClassifier._fit

    def scripted(model, rows):
        if model.alpha == 13:
            raise ZeroDivisionError("unlucky")
        while model.alpha == 7 and not release.wait(0.01):
            rows.monitor.report(0.5)
        fit(model, rows)

    monkeypatch.setattr(LinearClassifier, "_fit", scripted)
    yield release
    release.set()
