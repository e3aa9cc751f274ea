"""Compresses UTF-8 text with a language model and an arithmetic coder.

    python compress.py encode story.txt story.lm
    python compress.py decode story.lm again.txt

The encoder has the whole text, so it runs the model on batches. The decoder must go token by token,
with the key-value cache, and perhaps on another machine. If one bit of a probability differs there,
the rest of the text may be lost. Give both commands --plain to see PyTorch's own kernels lose it.

It needs `pip install "lastbit[torch]" transformers`, and downloads the model. A file can be decoded
only with the same weights and the same code for the model, so pin transformers' version.
"""

import argparse
import hashlib
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

import lastbit.torch

# A file has this header, the coder's digits, and the CRC-32 of those two. Its fields are these
# letters, the format's version, the number of tokens, and the start of the text's SHA-256.
HEADER, CRC = struct.Struct("<4sBI8s"), struct.Struct("<I")
LETTERS, VERSION = b"lblm", 1

WINDOW = 256  # tokens, after which the model starts afresh
BATCH = 4  # windows
SCALE = 2.0**32  # A token's count is 1 more than its probability times this.
LEAST_WIDTH = 1 << 48  # of the coder's interval, which then has a part for every count


class Encoder:
    """Narrows an interval of fractions in base 256, whose ends are in units of the last digit."""

    def __init__(self) -> None:
        self.low, self.width, self.length = 0, 1, 0

    def put(self, token: int, bounds: Tensor) -> None:
        while self.width < LEAST_WIDTH:
            self.low, self.width, self.length = self.low << 8, self.width << 8, self.length + 1
        start, end = bounds[token : token + 2].tolist()
        unit = self.width // int(bounds[-1])
        self.low, self.width = self.low + unit * start, unit * (end - start)

    def digits(self) -> bytes:
        """Those of a short fraction in the interval."""
        spare = self.width.bit_length() - 1
        point = (self.low + self.width - 1) >> spare << spare
        return point.to_bytes(self.length, "big").rstrip(b"\0")


class Decoder:
    """Follows the encoder's interval, and the place in it of the fraction that it was given."""

    def __init__(self, digits: bytes) -> None:
        self.digits, self.place, self.width = iter(digits), 0, 1

    def get(self, bounds: Tensor) -> int:
        while self.width < LEAST_WIDTH:
            self.place, self.width = self.place << 8 | next(self.digits, 0), self.width << 8
        unit = self.width // int(bounds[-1])
        self.place = min(self.place, unit * int(bounds[-1]) - 1)  # Only a wrong decode is past it.
        token = int(torch.searchsorted(bounds, self.place // unit, right=True)) - 1
        start, end = bounds[token : token + 2].tolist()
        self.place, self.width = self.place - unit * start, unit * (end - start)
        return token


def bounds_of(logits: Tensor) -> Tensor:
    """Token i has the counts from bounds[i] up to bounds[i + 1]."""
    counts = (logits.softmax(-1) * SCALE).long() + 1
    return torch.nn.functional.pad(counts.cumsum(0), (1, 0))


def predictions(model: Any, tokens: list[int]) -> Iterator[Tensor]:
    """The logits for each token, from those before it in its window."""
    for first in range(0, len(tokens), BATCH * WINDOW):
        some = torch.tensor(tokens[first : first + BATCH * WINDOW])
        windows = torch.nn.utils.rnn.pad_sequence(list(some.split(WINDOW)), True).roll(1, 1)
        windows[:, 0] = model.config.bos_token_id
        yield from model(windows, use_cache=False).logits.flatten(0, 1)[: len(some)]


def fingerprint(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:8]


def encode(model: Any, tokenizer: Any, data: bytes) -> bytes:
    text, encoder = data.decode(), Encoder()
    tokens = tokenizer.encode(text, add_special_tokens=False, verbose=False)
    if tokenizer.decode(tokens) != text:
        raise ValueError("this model's tokenizer would change the text")
    for token, logits in zip(tokens, predictions(model, tokens), strict=True):
        encoder.put(token, bounds_of(logits))
    body = HEADER.pack(LETTERS, VERSION, len(tokens), fingerprint(text)) + encoder.digits()
    return body + CRC.pack(zlib.crc32(body))


def unpacked(data: bytes) -> tuple[int, bytes, bytes]:
    """The number of tokens, the text's fingerprint, and the digits."""
    if not data.startswith(LETTERS) or len(data) < HEADER.size + CRC.size:
        raise ValueError("it is not a file that this program has encoded")
    body, (_, version, count, expected) = data[: -CRC.size], HEADER.unpack_from(data)
    if version != VERSION:
        raise ValueError(f"its format has version {version}, and this program reads {VERSION}")
    if data[-CRC.size :] != CRC.pack(zlib.crc32(body)):
        raise ValueError("it is damaged")
    return count, expected, body[HEADER.size :]


def decode(model: Any, tokenizer: Any, data: bytes) -> bytes:
    count, expected, digits = unpacked(data)
    decoder, tokens = Decoder(digits), list[int]()
    for first in range(0, count, WINDOW):
        cache, token = DynamicCache(), model.config.bos_token_id
        for _ in range(min(WINDOW, count - first)):
            logits = model(torch.tensor([[token]]), cache=cache).logits[0, 0]
            tokens.append(token := decoder.get(bounds_of(logits)))
    text: str = tokenizer.decode(tokens)
    if fingerprint(text) != expected:
        raise ValueError(
            "the model's probabilities are not those that it was encoded with, so the text came "
            f"out wrong. It starts {text[:200]!r}"
        )
    return text.encode()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["encode", "decode"])
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path, help="a file that does not exist yet")
    parser.add_argument("--model", default="distilbert/distilgpt2", help="a name or a folder")
    parser.add_argument("--plain", action="store_true", help="use PyTorch's own kernels")
    given = parser.parse_args()
    if given.target.exists():
        sys.exit(f"{given.target} exists already")
    try:
        data = given.source.read_bytes()
        tokenizer = AutoTokenizer.from_pretrained(given.model, clean_up_tokenization_spaces=False)
        with torch.no_grad(), nullcontext() if given.plain else lastbit.torch.exact():
            model = AutoModelForCausalLM.from_pretrained(given.model, dtype=torch.float32)
            result = (encode if given.action == "encode" else decode)(model, tokenizer, data)
        given.target.write_bytes(result)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot {given.action} {given.source}: {error}")
    print(f"{len(data)} bytes became {len(result)}")


if __name__ == "__main__":
    main()
