"""Generates text with distilgpt2, and prints a hash of the prompt's logits in several settings.

It needs `pip install "lastbit[torch]" transformers`, and downloads the model.
"""

import hashlib
from contextlib import nullcontext
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

import lastbit.torch

NAME = "distilbert/distilgpt2"
PROMPT = "The same bits on every"
OTHER = "A longer prompt shares the batch, so that the first one has to be padded to its length."

tokenizer: Any = AutoTokenizer.from_pretrained(NAME, pad_token="<|endoftext|>")
with lastbit.torch.exact():  # Some models compute tables as they load.
    model: Any = AutoModelForCausalLM.from_pretrained(NAME)
prompt = tokenizer(PROMPT, return_tensors="pt")


def alone() -> Any:
    return model(**prompt).logits[0]


def padded(side: str) -> Any:
    batch = tokenizer([PROMPT, OTHER], padding=True, padding_side=side, return_tensors="pt")
    positions = (batch.attention_mask.cumsum(-1) - 1).clamp(0)  # as `generate` has them
    return model(**batch, position_ids=positions).logits[0, batch.attention_mask[0] == 1]


def token_by_token() -> Any:
    cache = DynamicCache()
    return torch.cat([model(x, cache=cache).logits[0] for x in prompt.input_ids.split(1, -1)])


for title, context in (
    ("PyTorch", nullcontext()),
    ("lastbit.torch.exact()", lastbit.torch.exact()),
):
    with torch.no_grad(), context:
        tokens = model.generate(**prompt, max_new_tokens=16, pad_token_id=tokenizer.pad_token_id)
        print(f"{title}: {tokenizer.decode(tokens[0])!r}")
        settings = {
            "alone": alone(),
            "padded on the left": padded("left"),
            "padded on the right": padded("right"),
            "token by token": token_by_token(),
        }
        for setting, logits in settings.items():
            print(" ", hashlib.sha256(logits.numpy()).hexdigest()[:16], setting)
