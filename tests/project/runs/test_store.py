import time

from ultimatethinking.project.runs import store as store_module
from ultimatethinking.project.runs.store import Run, RunStore


def add(store, command, checkout="/a", days_ago=0.0):
    at = time.time() - days_ago * 86_400
    store.add(Run(checkout, checkout, command, at, True, 0, True, None), "printed", None)


def commands(store, checkout=None):
    return [store.run(file).command for file in store.files(checkout)]


def test_each_checkout_keeps_its_last_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(store_module, "MOST_RUNS", 3)
    store = RunStore(tmp_path)
    add(store, "other", "/b")
    for number in range(12):
        add(store, str(number))
    assert commands(store, "/a") == ["11", "10", "9"]
    assert len(list(store.folder.iterdir())) == 4


def test_a_run_is_erased_after_a_week_whichever_checkout_looks(tmp_path):
    store = RunStore(tmp_path)
    add(store, "kept", days_ago=6.9)
    add(store, "old", days_ago=7.1)
    assert commands(store, "/b") == []
    assert len(list(store.folder.iterdir())) == 1


def test_a_clock_that_is_set_back_does_not_reorder_runs(tmp_path):
    store = RunStore(tmp_path)
    add(store, "first")
    add(store, "second", days_ago=1)
    assert commands(store) == ["second", "first"]


def test_erasing_leaves_other_checkouts_and_other_files(tmp_path):
    store = RunStore(tmp_path)
    add(store, "one")
    add(store, "two", "/b")
    (store.folder / "mine.txt").write_text("")
    assert (store.erase("/a"), commands(store)) == (1, ["two"])
    assert (store.erase(), [path.name for path in store.folder.iterdir()]) == (1, ["mine.txt"])


def test_a_damaged_file_is_no_run(tmp_path):
    store = RunStore(tmp_path)
    add(store, "one")
    [file] = store.files()
    for damage in (b"", b"\xff{", b"[]\n7\n[1]\n", b'{"command": 1}\n'):
        (store.folder / file.name).write_bytes(damage)
        assert (store.run(file), store.output(file), store.snapshot(file)) == (None, None, None)
