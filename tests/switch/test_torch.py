"""PyTorch is inside exact() from its import, everywhere."""

from helpers.switch import PROGRAMS, SWITCH


def test_every_thread_and_worker(shell):
    settings = {"LASTBIT_ALLOW": "aten::igamma", "OMP_NUM_THREADS": "2"}
    lines = shell.run(*SWITCH, PROGRAMS / "torch_everywhere.py", env=settings).stdout.splitlines()
    places = "main earlier later raw backward after_a_block loader compiled threads"
    assert lines == [f"{place} 1.0" for place in places.split()]
