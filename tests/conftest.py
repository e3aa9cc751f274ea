"""Fixtures for every Python test."""

import pytest
from helpers.shell import Shell


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)
