import pytest
import torch

from helpers.python_fixtures import *  # noqa: F403


@pytest.fixture(autouse=True)
def _fresh_torch():
    torch.manual_seed(18)
    torch.set_num_threads(1)
