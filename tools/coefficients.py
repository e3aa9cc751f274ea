"""Fills in each TABLE from the Sollya recipe above it: coefficients.py [--check] [FILE...]

A recipe is an expression that gives a list, using tools/*.sollya. "// sollya:" runs it in
both precisions, "// sollya f32:" and "// sollya f64:" in one. The build never runs this.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from generator.registry import ROOT, SOURCES
from passed import all_pass

TABLE = re.compile(
    r"(?P<head>^// sollya(?: f(?P<bits>32|64))?: (?P<recipe>.*(?:\n//.*)*)\nTABLE \w+\[\] = )"
    r"\{(?P<body>[^}]*)\};",
    re.MULTILINE,
)
RECIPES = ("recipes.sollya", "special_functions.sollya")
LIBRARY = "".join((ROOT / "tools" / name).read_text(encoding="utf-8") for name in RECIPES)
NUMBER = re.compile(r"-?0x[0-9a-f.]+p[-+]?\d+")


def literal(value: float, bits: int) -> str:
    return re.sub(r"\.?0*p\+?", "p", value.hex()) + ("f" if bits == 32 else "")


def run(recipe: str, bits: int) -> str:
    script = f"p = {24 if bits == 32 else 53};\n{LIBRARY}emit({recipe.replace('//', '')});\nquit;\n"
    output = subprocess.run(
        ["sollya"], input=script, capture_output=True, text=True, check=False
    ).stdout.splitlines()
    notes = [line for line in output if line.startswith("/*")]
    numbers = [line for line in output if line not in notes]
    if not numbers or not all(NUMBER.fullmatch(line) or line == "0" for line in numbers):
        sys.exit(f"Sollya could not run {recipe} in f{bits}:\n" + "\n".join(output))
    row = ", ".join(literal(float.fromhex(number), bits) for number in numbers)
    return "".join(f"    {line}\n" for line in [*notes, row + ","])


def filled(table: re.Match[str]) -> str:
    recipe = table["recipe"]
    if table["bits"]:
        body = run(recipe, int(table["bits"]))
    else:
        body = f"#if F32\n{run(recipe, 32)}#else\n{run(recipe, 64)}#endif\n"
    if body.split() == table["body"].split():
        return table[0]
    return f"{table['head']}{{\n{body}}};"


def is_true(table: re.Match[str]) -> bool:
    agrees = filled(table) == table[0]
    if not agrees:
        print(f"this table differs from its recipe:\n{table['head']}")
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a table would change")
    parser.add_argument("files", nargs="*", type=Path, default=sorted(SOURCES.rglob("*.h")))
    arguments = parser.parse_args()
    texts = {path: path.read_text(encoding="utf-8") for path in arguments.files}
    if arguments.check:
        tables = [table for text in texts.values() for table in TABLE.finditer(text)]
        script = Path(__file__).read_text(encoding="utf-8")
        sys.exit(not all_pass("recipes", tables, lambda t: (script, LIBRARY, t[0]), is_true))
    for path, before in texts.items():
        if (after := TABLE.sub(filled, before)) != before:
            path.write_text(after, encoding="utf-8")
            subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    main()
