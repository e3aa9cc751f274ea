"""`python -m lastbit`, which docs/switch.md describes."""

from ._switch.launcher import main

if __name__ == "__main__":
    main()
