"""A recording by any release opens whole. testdata/recordings has OneOfEach in each format."""

import pytest
from support.cache import ROOT
from support.product import summary_counts
from support.scripted import cells, view

FILES = sorted(ROOT.glob("testdata/recordings/*.jfr"))
assert FILES


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_it_has_every_event_and_gives_the_programs_answers(file, oracle):
    assert summary_counts(file) == oracle.counts(file)
    assert sorted(cells(view("exceptions", file)["rows"], "exception", "method", "message")) == [
        ("java.lang.Error", "OneOfEach.recurse:7", "a cause"),
        ("java.lang.IllegalStateException", "OneOfEach.recurse:7", "at the bottom")]
    assert cells(view("pauses", file)["rows"], "late_thread", "late_in")[0] == ("looper", "OneOfEach.countedLoop:15")
