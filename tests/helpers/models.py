"""Transformers, small or real, and the ways in which their results for one prompt must not vary.

Run as a program, it prints a model's hash, for the settings that only a new process can have.
"""

import functools
import inspect
import os
import sys

import numpy as np
import pytest
import torch
import transformers

import lastbit.torch
from helpers.torch_checks import hash_of

HAS_DOWNLOADS = "LASTBIT_REAL_MODELS" in os.environ
downloads = pytest.mark.skipif(not HAS_DOWNLOADS, reason="run make model-check")

# They make each library choose the kernels of an older processor.
STAND_INS = {
    "ATEN_CPU_CAPABILITY": "default",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
    "MKL_CBWR": "COMPATIBLE",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3",
    "ONEDNN_MAX_CPU_ISA": "SSE41",
    "OPENBLAS_CORETYPE": "Nehalem",
}

# Longer than a product's panel, and than a block of attention's queries.
PROMPT = torch.from_numpy(np.random.default_rng(18).integers(1, 500, 140))

SIZES = {"vocab_size": 500, "hidden_size": 144, "num_hidden_layers": 2, "num_attention_heads": 3}
SMALL = {
    "gpt2": lambda: transformers.GPT2Config(bos_token_id=0, eos_token_id=0, **SIZES),
    "bert": lambda: transformers.BertConfig(intermediate_size=200, **SIZES),
    "llama": lambda: transformers.LlamaConfig(
        intermediate_size=200, num_key_value_heads=1, **SIZES
    ),
    "mixtral": lambda: transformers.MixtralConfig(
        intermediate_size=72, num_key_value_heads=1, num_local_experts=4, **SIZES
    ),
}


def is_encoder(name):
    return name == "bert" or "MiniLM" in name


@functools.cache
def model_named(name, attention="sdpa", dtype=torch.float32):
    kind = transformers.AutoModel if is_encoder(name) else transformers.AutoModelForCausalLM
    with lastbit.torch.exact():  # for the buffers that it computes
        if name not in SMALL:
            return kind.from_pretrained(name, attn_implementation=attention, dtype=dtype).eval()
        model = kind.from_config(SMALL[name](), attn_implementation=attention).eval()
    random = np.random.default_rng(18)
    for key, p in sorted(model.named_parameters()):
        values = random.integers(-1 << 20, 1 << 20, p.shape) / (1 << 23)
        p.data = torch.from_numpy(values + (p.ndim == 1 and key.endswith("weight"))).float()
    if name == "mixtral" and dtype == torch.float64:
        model.set_experts_implementation("eager")  # since PyTorch's grouped product lacks f64
    return model.to(dtype)


def alone(model):
    return model(PROMPT[None].to(model.device))[0][0]


def in_batch(model, size, left, right):
    """The prompt is the last of a batch, with so much padding on each side."""
    length = left + len(PROMPT) + right
    tokens = torch.from_numpy(np.random.default_rng(size).integers(1, 500, (size, length)))
    mask, place = torch.ones_like(tokens), slice(left, length - right)
    tokens[-1, place], mask[-1], mask[-1, place] = PROMPT, 0, 1
    positions = (mask.cumsum(-1) - 1).clamp(0)
    tokens, mask, positions = (x.to(model.device) for x in (tokens, mask, positions))
    return model(tokens, attention_mask=mask, position_ids=positions)[0][-1, place]


def with_cache(model, first):
    """The first tokens at once, then several, and then the rest one by one."""
    cache, logits = transformers.DynamicCache(config=model.config), []
    # A GPU host may have an older transformers, with the other name.
    name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
    for part in PROMPT.tensor_split([first, *range(first + 5, len(PROMPT))]):
        logits.append(model(part[None].to(model.device), use_cache=True, **{name: cache}).logits[0])
    return torch.cat(logits)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with torch.no_grad(), lastbit.torch.exact():
            print(hash_of(alone(model_named(name))))
