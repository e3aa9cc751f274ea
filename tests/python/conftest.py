from helpers.python_fixtures import *  # noqa: F403
