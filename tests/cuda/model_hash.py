"""A program that compares the hash of distilgpt2 on a GPU, alone and padded, with the CPU's."""

import sys

import torch

from helpers.models import alone, in_batch, model_named
from helpers.torch_checks import hash_of
from lastbit.torch import exact


def main(device: str) -> None:
    with torch.no_grad(), exact():
        model = model_named("distilbert/distilgpt2")
        right = hash_of(alone(model))
        model.to(device)
        found = [hash_of(alone(model)), hash_of(in_batch(model, 2, 9, 5))]
    print(f"=> distilgpt2 gives {right} on the CPU, and {' and '.join(found)} on {device}")
    sys.exit(set(found) != {right})


if __name__ == "__main__":
    main("cuda")
