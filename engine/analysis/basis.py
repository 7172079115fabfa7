"""What the models of an analysis stand on."""

from dataclasses import dataclass

from ..data.dataset import Dataset, Question
from ..data.source import Source
from ..data.table import Table
from ..errors import InputError
from ..notes import Note


@dataclass(frozen=True, eq=False)
class Basis:
    """A file, its table, and the question asked of it. If that cannot be asked, `problem` says why.

    With a `test_source`, the table has that file's rows below its own.
    """

    source: Source
    table: Table
    question: Question
    dataset: Dataset | None
    problem: Note | None = None
    test_source: Source | None = None

    def require_dataset(self) -> Dataset:
        if self.dataset is None:
            assert self.problem is not None
            raise InputError.of(self.problem)
        return self.dataset
