"""Checks that includes run one way: layers.py GENERATED_FOLDER.

The layers are read from the table in docs/architecture.md, lowest first. A file may include those
of its own folder and of earlier rows, and no chain of includes may come back to its start.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from generator.registry import ROOT

INCLUDE = re.compile(r'^#\s*include ["<](.+)[">]', re.MULTILINE)
CODE = (".c", ".h", ".cu", ".cuh", ".hpp", ".in")


def layers() -> dict[Path, int]:
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page.split("## Layers")[1].split("\n## ")[0], re.MULTILINE)
    return {ROOT / name: i for i, cell in enumerate(cells) for name in re.findall("`(.+?)`", cell)}


def included_by(path: Path, generated: Path) -> list[Path]:
    folders = [path.parent, ROOT / "include", ROOT / "src", ROOT / "cli", generated / "include"]
    names = INCLUDE.findall(path.read_text(encoding="utf-8"))
    found = (next((f / n for f in folders if (f / n).is_file()), None) for n in names)
    return [other for other in found if other and other != path]


def faults(generated: Path) -> list[str]:
    level = layers()
    tops = [ROOT / "include", ROOT / "src", ROOT / "cli", ROOT / "python", generated / "include"]
    files = [path for top in tops for path in top.rglob("*") if path.suffix in CODE]
    graph = {path: included_by(path, generated) for path in files}

    def layer(path: Path) -> Path | None:
        path = ROOT / "include/lastbit" if generated in path.parents else path
        return next((place for place in (path, *path.parents) if place in level), None)

    found = [f"{path} is in no layer" for path in files if not layer(path)]
    for path, others in graph.items():
        for other in others:
            mine, theirs = layer(path), layer(other)
            if mine and theirs and mine != theirs and level[theirs] >= level[mine]:
                found.append(f"{path} includes {other}, which is not in a lower layer")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        found.append(f"these include each other: {', '.join(map(str, error.args[1]))}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or None)
