import pytest

from helpers.lapack import needs_lapack
from helpers.shell import ROOT


def pytest_collection_modifyitems(items: list[pytest.Item]):
    for item in items:
        if item.path.is_relative_to(ROOT / "tests/switch"):
            item.add_marker(needs_lapack)
