"""lastbit bench."""


def test_json(shell):
    found = shell.json("bench exp f32", env={"LASTBIT_BACKEND": "scalar", "LASTBIT_THREADS": "2"})
    assert (found["backend"], found["threads"]) == ("scalar", 2)
    (row,) = found["results"]
    for contender in ("lastbit", "one-value", "system"):
        assert row[contender]["ns"] > 0
        assert row[contender]["max_ulp"] < 1
