from sixfit.dashboard import keeping
from sixfit.dashboard.workspace import Source, Workspace

HOUR = 3600


def workspace(size=10):
    return Workspace({"upload": Source("t", bytes(size), "t.csv")})


def test_work_is_kept_for_a_day_after_its_last_use():
    store, work = keeping.Store(), workspace()
    store.put("a", work, 0)
    store.put("a", work, 20 * HOUR)
    assert (store.get("a", 43 * HOUR), store.get("b", 43 * HOUR)) == (work, None)
    assert store.get("a", 45 * HOUR) is None


def test_the_store_is_bounded_and_an_idle_visit_takes_no_room(monkeypatch):
    monkeypatch.setattr(keeping, "MOST_TABS", 3)
    monkeypatch.setattr(keeping, "MOST_BYTES", 100)
    store = keeping.Store()
    for secret in "abcd":
        store.put(secret, workspace(), 0)
    store.put("idle", Workspace(), 0)
    assert [secret for secret in "abcd" if store.get(secret, 0)] == ["b", "c", "d"]
    store.put("e", workspace(85), 0)
    assert [secret for secret in "abcde" if store.get(secret, 0)] == ["d", "e"]


def test_a_table_with_edits_outlives_the_next_upload():
    held = workspace()
    held.put("upload", Source("plain", b"", "a.csv"))
    held.sources["upload"].change(edits=(("B2", "7"),))
    held.put("upload", Source("next", b"", "b.csv"))
    assert {source.id for source in held.sources.values()} == {"plain", "next"}


def test_choices_move_with_their_rows_when_a_paste_is_corrected():
    source = Source("t", b"Title\n\nx,y\n1,3\n2,5\n3,70\n4,9\n5,1\n6,13\n7,15\n")
    source.change(header_row=3, exclude=frozenset({6, 8}), edits=(("B5", "5.5"), ("A11", "8")))
    assert source.correct(b"x,y\n1,3\n2,5\n3,70\n4,9\n5,11\n6,13\n7,15\n")
    analysis = source.analysis
    assert (analysis.header_row, analysis.exclude, analysis.edits) == (1, {4}, (("B3", "5.5"), ("A9", "8")))
    assert not source.correct(b"x,y\n1,4\n2,6\n")
