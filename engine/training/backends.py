"""Chooses where jobs run: on this machine's threads, or on a Dask cluster when a scheduler is named."""

import os

from ..errors import InputError
from .workers import Threads, Workers


def open_workers(scheduler: str | None = None) -> Workers:
    scheduler = scheduler or os.environ.get("SKEWLENS_SCHEDULER")
    if not scheduler:
        return Threads()
    try:
        from .cluster import Cluster
    except ModuleNotFoundError as error:
        raise InputError("A cluster needs Dask: install Skewlens with its 'cluster' extra.") from error
    return Cluster(scheduler)
