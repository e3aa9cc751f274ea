"""Every example in the manual runs. The Python ones are doctests in tests/python."""

import os
import re
import textwrap

import pytest

from helpers.shell import EXAMPLE, ROOT


def blocks(language):
    pages = "\n".join(page.read_text() for page in sorted((ROOT / "docs").glob("*.md")))
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", pages, re.M | re.S)
    assert found
    return [textwrap.dedent(text) for text in found]


def test_the_front_pages_show_real_files():
    assert EXAMPLE.read_text() in (ROOT / "README.md").read_text()
    cosh = textwrap.indent((ROOT / "src/real/cosh.h").read_text(), "   ")
    page = (ROOT / "CONTRIBUTING.md").read_text()
    assert cosh in page
    row = textwrap.dedent(re.search(r"```text\n(.*?) *```", page, re.S)[1])
    assert textwrap.indent(row, "    ") in (ROOT / "tools/generator/table/norms.py").read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_link_resolves():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    links = [(page, to) for page in pages for to in re.findall(r"\]\((\S+?)\)", page.read_text())]
    assert len(links) > 100
    for page, link in links:
        if not link.startswith("http"):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {link}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {link}"


@pytest.mark.parametrize(("language", "compiler"), [("c", "cc"), ("cpp", "c++")])
def test_c_and_cxx(shell, compile, language, compiler):
    for text in blocks(language):
        include, body = text.split("\n", 1)
        source = f"#include <assert.h>\n{include}\nint main(void) {{ {body} }}\n"
        compile(compiler, shell.write(f"example.{language}", source))
        shell.run("./a.out")


def test_console(shell, library):
    """A line that starts with $ is a command, and the lines after it are what it prints."""
    (shell.folder / "examples").symlink_to(ROOT / "examples")
    shell.write("program.f90", "use lastbit\nif (lb_exp10(2.0) < 99) error stop\nend\n")
    places = {
        "LD_LIBRARY_PATH": str(library.parent),
        "PKG_CONFIG_PATH": f"{library.parent}/pkgconfig",
    }
    for command, printed in re.findall(
        r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("console")), re.M
    ):
        assert shell.run("bash", "-c", command, env=places).stdout == printed


def test_shell(shell, library):
    shell.write("mine.cl", "float my_exp(float x) { return exp(x); }")
    call = "cblas_strsv(102, 122, 111, 131, 1, &a, 1, &x, 1)"
    declared = "void cblas_strsv(int, int, int, int, int, float *, int, float *, int);"
    shell.write(
        "program.c", f"{declared} int main() {{ float a = 2, x = 6; {call}; return x != 3; }}"
    )
    places = dict.fromkeys(("LIBRARY_PATH", "LD_LIBRARY_PATH"), str(library.parent))
    places["PATH"] = f"{library.parents[1]}/bin:{os.environ['PATH']}"
    for text in blocks("sh"):
        shell.run("bash", "-e", "-o", "pipefail", "-c", text, env=places)
