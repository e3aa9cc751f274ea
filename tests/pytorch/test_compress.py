"""examples/compress.py, on a tiny seeded model with a token for each byte."""

import runpy
import sys

import pytest
import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

from helpers.shell import ROOT
from lastbit.torch import exact

EXAMPLE = ROOT / "examples/compress.py"
ANOTHER_MACHINE = {
    "LASTBIT_BACKEND": "scalar",
    "OMP_NUM_THREADS": "2",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
    "ATEN_CPU_CAPABILITY": "default",
    "MKL_CBWR": "COMPATIBLE",
    "ONEDNN_MAX_CPU_ISA": "SSE41",
}
TEXT = "\ufeffCafé , cafe\u0301 n't\r\n\0 <|endoftext|>\t日本語 🙂  \r\n\n".encode()

# TEXT in version 1 of the format, which every later version must decode.
STORED = bytes.fromhex(
    "6c626c6d012e00000068081ca8144ffed82247e729ca77715c1c7382c82d96718827ed65eb2a45de4a50b2f7"
    "c71f84e12c90cbf297707d5cd807a014a9b5ef85d0780668f10304431af7b3ec9eb210bb52278a7bc07efd9a"
    "d4315e3812ba8b94f0235fd185c01d89be32804a2cf51fa78a7853214219662e200817256a7944c065b99f65"
    "431e99bd322c99fc6f6ac7e97a87a15c0e08ba7224"
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, symbols = (
        tmp_path_factory.mktemp("model"),
        ["<|endoftext|>", *sorted(ByteLevel.alphabet())],
    )
    transformers.GPT2Tokenizer({s: i for i, s in enumerate(symbols)}, []).save_pretrained(folder)
    sizes = {"n_positions": 256, "n_embd": 16, "n_layer": 1, "n_head": 2}
    config = transformers.GPT2Config(vocab_size=257, bos_token_id=0, eos_token_id=0, **sizes)
    model, random = transformers.GPT2LMHeadModel(config), torch.Generator().manual_seed(31)
    with exact():
        for _, p in sorted(model.named_parameters()):
            p.data.normal_(generator=random)
    model.save_pretrained(folder)
    return folder


@pytest.fixture
def run(model, tmp_path, monkeypatch):
    """In this process, from bytes to bytes."""

    def run(action, data, *options):
        source, target = tmp_path / "source", tmp_path / "target"
        source.write_bytes(data)
        target.unlink(missing_ok=True)
        words = [EXAMPLE, action, source, target, "--model", model, *options]
        monkeypatch.setattr(sys, "argv", list(map(str, words)))
        runpy.run_path(str(EXAMPLE), run_name="__main__")
        return target.read_bytes()

    return run


def test_a_stored_file_decodes_on_another_machine(run, model, shell):
    assert run("encode", TEXT) == STORED
    shell.write("text.lm", STORED)
    shell.run(
        sys.executable, EXAMPLE, "decode", "text.lm", "text", "--model", model, env=ANOTHER_MACHINE
    )
    assert (shell.folder / "text").read_bytes() == TEXT


@pytest.mark.parametrize("text", [b"", b" ", TEXT * 25], ids=len)
def test_any_text_comes_back(run, text):
    assert run("decode", run("encode", text)) == text


def test_pytorchs_own_kernels_lose_the_text(run, tmp_path):
    with pytest.raises(SystemExit, match="came out wrong"):
        run("decode", run("encode", TEXT, "--plain"), "--plain")
    assert not (tmp_path / "target").exists()


@pytest.mark.parametrize(
    ("action", "data", "cause"),
    [
        ("encode", "café".encode("utf-16"), "utf-8"),
        ("decode", TEXT, "not a file that"),
        ("decode", STORED[:9], "not a file that"),
        ("decode", STORED[:4] + b"\2" + STORED[5:], "version 2"),
        ("decode", STORED[:8] + b"\xff" + STORED[9:], "damaged"),
        ("decode", STORED[:-1], "damaged"),
    ],
    ids=range(6),
)
def test_bad_input_is_named(run, action, data, cause):
    with pytest.raises(SystemExit, match=cause):
        run(action, data)


def test_it_overwrites_nothing(shell, monkeypatch):
    text = shell.folder / shell.write("text", "precious")
    monkeypatch.setattr(sys, "argv", ["compress.py", "encode", str(text), str(text)])
    with pytest.raises(SystemExit, match="exists"):
        runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert text.read_text() == "precious"
