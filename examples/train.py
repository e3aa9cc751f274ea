"""Trains a small transformer to sort digits, and prints a hash of its weights.

The hash is the same on every processor and with any number of threads. Making the model inside
`exact()` brings its random weights under that promise too.
"""

import hashlib

import torch
from torch import nn

import lastbit.torch

LENGTH, WIDTH = 8, 64


class Sorter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.digits = nn.Embedding(10, WIDTH)
        self.places = nn.Parameter(torch.randn(LENGTH, WIDTH))
        self.layer = nn.TransformerEncoderLayer(
            WIDTH, 4, 4 * WIDTH, activation="gelu", batch_first=True
        )
        self.head = nn.Linear(WIDTH, 10)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.head(self.layer(self.digits(x) + self.places))
        return logits


torch.manual_seed(0)
with lastbit.torch.exact():
    model = Sorter()
    optimiser = torch.optim.AdamW(model.parameters(), lr=0.01)
    for step in range(31):
        x = torch.randint(10, (64, LENGTH))
        loss = nn.functional.cross_entropy(model(x).flatten(0, 1), x.sort().values.flatten())
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        if step % 10 == 0:
            print(f"step {step}: loss {loss.item():.4f}")

weights = nn.utils.parameters_to_vector(model.parameters()).detach()
print("weights:", hashlib.sha256(weights.numpy().tobytes()).hexdigest()[:16])
