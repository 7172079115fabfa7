import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from engine import InputError, LinearRegressor, memory
from engine.errors import Cancelled
from engine.progress import Monitor

X = np.arange(20.0)[:, None]


@pytest.fixture
def room_for_two(monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 5e9)
    monkeypatch.setattr(LinearRegressor, "memory_needed", lambda *_: 1e9)


def test_fits_side_by_side_share_one_budget(room_for_two, monkeypatch):
    running, waiting, full = [], set(), threading.Event()

    def hold(self, rows):
        running.append(threading.get_ident())
        full.wait(60)

    def note(*_):
        if threading.get_ident() in seen:
            waiting.add(threading.get_ident())
        seen.add(threading.get_ident())
        if len(set(running) | waiting) == 4 and not full.is_set():
            at_once.append(len(running))
            full.set()

    seen, at_once = set(), []
    monkeypatch.setattr(LinearRegressor, "_fit", hold)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: LinearRegressor().fit(X, X[:, 0], monitor=Monitor(note)), range(4)))
    assert (at_once[:1], len(running)) == ([2], 4)


def test_a_waiting_fit_can_be_cancelled_and_gives_up_its_place(room_for_two):
    def cancel(*_):
        raise Cancelled

    def claim(needed):
        with memory.FITS.claim(needed, Monitor(cancel)):
            return "started"

    with memory.FITS.claim(2e9, Monitor()), ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        assert isinstance(first.submit(claim, 1e9).exception(), Cancelled)
        assert second.submit(claim, 0.4e9).result() == "started"
        assert claim(2e9) == "started"


def test_a_fit_too_large_for_the_limit_is_refused(room_for_two, monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 1e9)
    with pytest.raises(InputError, match=r"about 1 GB of memory, and fits may use 0\.5 GB"):
        LinearRegressor().fit(X, X[:, 0])


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("0::/", {"memory.max": "3000000\n"}, 3_000_000),
        ("0::/pod/box", {"pod/box/memory.max": "max\n", "pod/memory.max": "2000000\n"}, 2_000_000),
        ("4:memory:/docker/abc\n1:cpu:/", {"memory/memory.limit_in_bytes": "1000000\n"}, 1_000_000),
        ("0::/", {"memory.max": "max\n"}, psutil.virtual_memory().total),
        (None, {}, psutil.virtual_memory().total),
    ],
    ids=["container", "limit above", "version 1", "unlimited", "not Linux"],
)
def test_a_containers_limit_counts(tmp_path, groups, files, expected):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory.memory_limit(tmp_path) == expected
