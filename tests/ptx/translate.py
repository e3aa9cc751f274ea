"""Compiles one CUDA kernel for the emulated machine: translate.py CACHE_FOLDER KERNEL < IMAGE.

The image is a fat binary or PTX. This prints the path of a shared library that has the kernel. If
PTX_SED is set, that script of sed's first edits the PTX, so that tests can plant faults.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from instructions import bits, c_name, instruction, items, width

HERE = Path(__file__).resolve().parent
FAT_BINARY = bytes.fromhex("50ed55ba")
HEAD = re.compile(r"\.(?:entry|func)\s+(?:\((.*?)\)\s*)?([\w$]+)\s*\((.*?)\)[^{;]*([{;])", re.S)
VARIABLE = re.compile(
    r"\.(\w+) (?:\.align (\d+) )?\.(\w+) ([\w$]+)(?:\[(\d*)\])?(?: = (.*))?", re.S
)
AT_FILE_SCOPE = re.compile(r"^(?:\.\w+ )?(\.(?:global|shared) [^;]*);", re.M)
STATEMENT = re.compile(r"[{}]|[\w$]+:(?!:)|[^\s{};][^;]*;")
# The sums of a kernel's registers wrap, and its products are fused only where it says so.
FLAGS = "-O1 -w -march=native -ffp-contract=off -fno-math-errno -fwrapv -fno-strict-aliasing"


def parsed(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if match := pattern.match(text):
        return match
    raise ValueError(text)


def definitions_in(ptx: str) -> dict[str, str]:
    """The text of each function and variable, by its name."""
    ptx = re.sub(r"//.*| \.ptr( \.\w+)? \.align \d+", "", ptx)
    heads = [head for head in HEAD.finditer(ptx) if head[4] == "{"]
    ends = [head.start() for head in heads[1:]] + [len(ptx)]
    found = {parsed(VARIABLE, text)[4]: text for text in AT_FILE_SCOPE.findall(ptx)}
    ptx = AT_FILE_SCOPE.sub(lambda match: " " * len(match[0]), ptx)
    for head, end in zip(heads, ends, strict=True):
        text = ptx[head.start() : end]
        found[head[2]] = text[: text.rindex("}")]
    return found


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    """Other processes may be making the same file."""
    if not path.exists():
        mine = path.with_name(f"{os.getpid()}.{path.name}")
        make(mine)
        mine.replace(path)
    return path


def definitions_of(image: bytes, cache: Path) -> dict[str, str]:
    if not image.startswith(FAT_BINARY):
        return definitions_in(image.decode())

    def extract(path: Path) -> None:
        from importlib.metadata import files  # which is slow to import

        (tool,) = [
            f.locate() for f in files("nvidia-cuda-cuobjdump") or () if f.name == "cuobjdump"
        ]
        path.write_bytes(image)
        text = subprocess.check_output([str(tool), "-ptx", path], text=True)
        if ".version" not in text:
            sys.exit("ptx: the build has no PTX, since each of its CUDA architectures is -real")
        path.write_text(json.dumps(definitions_in(text[text.rindex(".version") :])))

    index = made_once(cache / f"{hashlib.sha256(image).hexdigest()[:24]}.json", extract)
    return dict(json.loads(index.read_bytes()))


def needed_by(kernel: str, definitions: dict[str, str]) -> list[str]:
    """The kernel's text, and then that of everything that it names."""
    names = [kernel]
    for name in names:
        words = dict.fromkeys(re.findall(r"[\w$]+", definitions[name]))
        names += [word for word in words if word in definitions and word not in names]
    return [definitions[name] for name in names]


def size_of(variable: re.Match[str]) -> int:
    return width(variable[3]) // 8 * int(variable[5] or 1)


def parameters(head: re.Match[str]) -> list[re.Match[str]]:
    """A function's result comes first. Each is passed by its address."""
    return [parsed(VARIABLE, text) for text in items(f"{head[1] or ''},{head[3]}")]


class Translation:
    def __init__(self) -> None:
        self.windows = [0, 0]

    def variable(self, text: str) -> str:
        match = parsed(VARIABLE, text)
        space, align, kind, name, count, start = match.groups()
        if space == "shared":
            self.windows += [size_of(match)] * (count != "")
            window = "DYNAMIC_WINDOW" if count == "" else len(self.windows) - 1
            return f"enum {{ {c_name(name)} = {window} * WINDOW_SIZE }};"
        array = f"_Alignas({max(int(align or 0), 16)}) u{width(kind)} {c_name(name)}[{count or 1}]"
        first = f" = {{{start.strip('{}')}}}" if start else ""
        return f"{'TABLE ' * (space == 'global')}{array}{first};"

    def statement(self, text: str) -> str:
        text = " ".join(text.rstrip(";").split())
        if text in ("{", "}"):
            return text
        if text.endswith(":"):
            return f"{c_name(text[:-1])}:;"
        if text.startswith("@"):
            guard, _, rest = text[1:].partition(" ")
            return f"if ({bits(guard)}) {{ {self.statement(rest)} }}"
        if text.startswith(".reg"):
            name, _, count = text.split(maxsplit=2)[2].rstrip(">").partition("<")
            names = [f"{name}{i}" for i in range(int(count))] if count else items(name)
            return f"u64 {', '.join(map(c_name, names))};"
        try:
            return (
                ""
                if text.startswith(".pragma")
                else self.variable(text)
                if text[0] == "."
                else instruction(text)
            )
        except (KeyError, ValueError, TypeError):
            sys.exit(f"ptx: the emulator does not know '{text}'")

    def source(self, texts: list[str]) -> str:
        declared, defined = ['#include "values.h"'], []
        for text in texts:
            if not (head := HEAD.match(text)):
                declared.append(self.variable(text))
                continue
            names = ", ".join(f"void *{c_name(p[4])}" for p in parameters(head))
            declared.append(f"static void {c_name(head[2])}({names});")
            body = map(self.statement, STATEMENT.findall(text[head.end() :]))
            defined += [declared[-1].rstrip(";"), "{", *body, "}"]

        head = parsed(HEAD, texts[0])
        sizes = [size_of(p) for p in parameters(head)]
        arguments = ", ".join(f"given[{i}]" for i in range(len(sizes)))
        most = re.search(r"\.maxntid (\d+), (\d+), (\d+)", head[0])
        facts = [
            "run",
            str(int(any(re.search(r"\b(bar|shfl|vote)\.sync", text) for text in texts))),
            " * ".join(most.groups()) if most else "MOST_THREADS",
            *(f"{{{', '.join(map(str, numbers))}}}" for numbers in (sizes, self.windows)),
            "__start_ptx_tables, __stop_ptx_tables",
        ]
        defined.append(
            f"static void run(void *const given[]) {{ {c_name(head[2])}({arguments}); }}"
        )
        defined.append(f"const struct ptx_kernel ptx_kernel = {{{', '.join(facts)}}};")
        return "\n".join(declared + defined)


def main(cache: Path, kernel: str) -> None:
    cache.mkdir(exist_ok=True)
    texts = needed_by(kernel, definitions_of(sys.stdin.buffer.read(), cache))
    if script := os.environ.get("PTX_SED"):
        texts = [subprocess.check_output(["sed", "-E", script], input=t, text=True) for t in texts]
    ours = [HERE / name for name in ("translate.py", "instructions.py", "values.h", "machine.h")]
    key = hashlib.sha256("".join(texts).encode() + b"".join(path.read_bytes() for path in ours))

    def compile_to(path: Path) -> None:
        command = ["cc", *FLAGS.split(), "-fPIC", "-shared", f"-I{HERE}", "-xc", "-", "-lm"]
        command += [f"-L{cache.parent}", "-lptx", "-o"]
        subprocess.run([*command, path], input=Translation().source(texts), text=True, check=True)

    print(made_once(cache / f"{key.hexdigest()[:24]}.so", compile_to), end="")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
