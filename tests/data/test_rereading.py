import pytest

from engine.analysis.opening import open_file
from engine.analysis.session import Analysis
from engine.analysis.settings import Settings
from engine.data.dataset import Question
from engine.errors import InputError
from tests.data.tables import claims, read, source

FILE = claims().rename(columns={"age": "âge"})
KINDS = (("âge", "category"),)


def test_trying_another_encoding_and_going_back_keeps_the_kinds():
    analysis = Analysis(open_file(source(FILE, kinds=KINDS), Question("outcome"), models=()))
    before = analysis.dataset.fingerprint
    analysis.reread(encoding="cp1251")
    assert "âge" not in analysis.table.frame
    assert Settings.of(analysis.state).reading.kinds == ()
    analysis.reread(encoding="utf-8")
    assert (analysis.table.column("âge").kind, analysis.dataset.fingerprint) == ("category", before)


def test_a_first_reading_refuses_the_kind_of_an_absent_column():
    with pytest.raises(InputError, match="no column named 'âge'"):
        read(FILE, kinds=KINDS, encoding="cp1251")
