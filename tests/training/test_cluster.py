"""On a real cluster of worker processes, on loopback."""

import time

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from engine.training import cluster as remote
from engine.training.backends import open_workers
from engine.training.sampling import Sampling
from engine.training.variant import Search, Variant
from tests.tables import claims, finish, fitted, loaded, quick


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster,
        Client(cluster) as own,
    ):
        yield own
        remote._link(cluster.scheduler_address).client.close()


def on_cluster(client, rows, *variants):
    return loaded(claims(rows), *variants, workers=open_workers(client.scheduler.address))


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def busy_workers(client):
    return [
        address for address, count in client.run(lambda dask_worker: dask_worker.state.executing_count).items() if count
    ]


def assert_same_scores(first, second):
    for mine, theirs in zip(first.results(), second.results(), strict=True):
        np.testing.assert_array_equal(mine.scored("all").scores, theirs.scored("all").scores)


def test_results_equal_local_ones_and_the_data_travels_once(client, monkeypatch):
    sent, submit = [], remote._Link.submit
    monkeypatch.setattr(
        remote._Link, "submit", lambda link, name, *rest: sent.append(name) or submit(link, name, *rest)
    )
    variants = [quick("forest"), quick("tree", sampling=Sampling("smote")), quick("logistic", search=Search(4))]
    assert_same_scores(finish(on_cluster(client, 600, *variants)), fitted(claims(600), *variants))
    assert sent.count("Loaded") == 1
    assert sent.count("fit_job") == 3 * 6 + 4 * 3


def test_progress_arrives_from_inside_a_job_and_cancel_frees_the_workers(client):
    analysis = on_cluster(client, 40_000, Variant("huge", "forest", {"n_estimators": 5000}))
    analysis.fit()
    ((_, activity),) = analysis.running()
    until(lambda: activity.done > 0)
    analysis.cancel()
    until(lambda: not busy_workers(client))
    assert activity.done < 0.9
    assert (activity.state, analysis.results()) == ("cancelled", [])


def test_a_refusal_on_a_worker_arrives_as_its_sentence(client):
    analysis = on_cluster(
        client, 20_000, Variant("huge", "mlp", {"hidden_layer_sizes": (4096,) * 8, "batch_size": 65536})
    )
    analysis.fit()
    analysis.fitting.wait()
    assert "GB of memory" in analysis.state.unfinished[analysis.variants[0].id].text


def test_a_killed_worker_costs_nothing_but_time(client):
    forest = Variant("forest", "forest", {"n_estimators": 400})
    analysis = on_cluster(client, 8000, forest)
    processes = client.run(lambda: psutil.Process().pid)
    analysis.fit()
    until(lambda: any(client.processing().values()))
    victim = next(address for address, tasks in client.processing().items() if tasks)
    psutil.Process(processes[victim]).kill()
    assert analysis.running()
    assert_same_scores(finish(analysis), fitted(claims(8000), forest))


def test_a_scheduler_without_workers_is_named_and_not_waited_for(monkeypatch, caplog):
    monkeypatch.setenv("SKEWLENS_WORKER_WAIT", "2")
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        analysis = loaded(claims(300), quick("logistic"), workers=open_workers(cluster.scheduler_address))
        analysis.fit()
        until(lambda: not analysis.running())
        remote._link(cluster.scheduler_address).client.close()
    assert "has no workers. Waiting up to 2 seconds" in caplog.text
    assert "has no workers. Start one" in analysis.state.unfinished[analysis.variants[0].id].text
