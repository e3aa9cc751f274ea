"""A model of each family beyond text, small or real, with a batch of three inputs.

Run as a program, it prints the models' hashes, for the settings that only a new process can have.
A name that starts with "train-" has that model trained first. Those of signals.py serve too,
and "linalg" stands for all of linear_algebra.py.
"""

import functools
import sys

import numpy as np
import torch
import transformers
from torch import nn
from torch.nn import functional as F

import lastbit.torch
from helpers import linear_algebra, signals
from helpers.torch_checks import hash_of


def cnn():
    def block(inputs, results, **options):
        return (
            nn.Conv2d(inputs, results, 3, padding=1, **options),
            nn.BatchNorm2d(results),
            nn.ReLU(),
        )

    return nn.Sequential(
        *block(3, 16, stride=2),
        nn.MaxPool2d(3, 2, 1),
        *block(16, 16, groups=16),
        *block(16, 24),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(24, 10),
    )


class UNet(nn.Module):
    """As in diffusion: group norms, attention at the bottom, and each way down and up."""

    def __init__(self):
        super().__init__()

        def block(inputs, results):
            convolution = nn.Conv2d(inputs, results, 3, padding=1)
            return nn.Sequential(convolution, nn.GroupNorm(4, results), nn.SiLU())

        self.down = nn.ModuleList([block(3, 8), block(8, 16), block(16, 16)])
        self.up = nn.ModuleList([block(32, 16), block(24, 8)])
        self.shrink, self.grow = nn.Conv2d(16, 16, 3, 2, 1), nn.ConvTranspose2d(16, 16, 4, 2, 1)
        self.attention, self.last = (
            nn.MultiheadAttention(16, 2, batch_first=True),
            nn.Conv2d(8, 3, 1),
        )

    def forward(self, x):
        top = self.down[0](x)
        middle = self.down[1](F.avg_pool2d(top, 2))
        x = self.down[2](self.shrink(middle))
        tokens = x.flatten(2).mT
        x = x + self.attention(tokens, tokens, tokens, need_weights=False)[0].mT.reshape(x.shape)
        x = self.up[0](torch.cat([self.grow(x), middle], 1))
        x = F.interpolate(x, scale_factor=2, mode="bilinear")
        return self.last(self.up[1](torch.cat([x, top], 1)))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(12, 40, 2, batch_first=True, bidirectional=True)
        self.last = nn.Linear(80, 5)

    def forward(self, x):
        return self.last(self.lstm(x)[0])


SMALL = {"cnn": (cnn, (3, 32, 32)), "unet": (UNet, (3, 16, 16)), "lstm": (Recurrent, (9, 12))}
REAL = {
    "microsoft/resnet-50": ("AutoModelForImageClassification", (3, 224, 224)),
    "google/vit-base-patch16-224": ("AutoModelForImageClassification", (3, 224, 224)),
    "openai/whisper-tiny": ("AutoModelForSpeechSeq2Seq", (80, 3000)),
    "facebook/wav2vec2-base-960h": ("AutoModelForCTC", (32000,)),
}


def numbers(*shape, seed=31):
    """Between -1 and 1, and the same on every machine."""
    whole = np.random.default_rng(seed).integers(-1 << 20, 1 << 20, shape)
    return torch.from_numpy(whole / (1 << 20)).float()


@functools.cache
def model_named(name, dtype=torch.float32):
    torch.manual_seed(31)
    with lastbit.torch.exact():
        if name in REAL:
            return getattr(transformers, REAL[name][0]).from_pretrained(name, dtype=dtype).eval()
        return SMALL[name][0]().to(dtype).eval()


def inputs_of(name):
    return numbers(3, *(SMALL | REAL)[name][1])


def results(name, x, dtype=torch.float32):
    """Of the last of the inputs."""
    model, options = model_named(name, dtype), {}
    if "whisper" in name:
        options["decoder_input_ids"] = torch.arange(50258, 50270).expand(len(x), -1)
    y = model(x.to(dtype), **options)
    return getattr(y, "logits", y)[-1]


def alone(name, dtype=torch.float32):
    return results(name, inputs_of(name)[-1:], dtype)


def trained(name, steps=4):
    """The losses, and every parameter and buffer afterwards."""
    model, x, losses = model_named.__wrapped__(name).train(), inputs_of(name), []
    optimiser = torch.optim.AdamW(model.parameters(), 0.01)
    for _ in range(steps):
        y = model(x)
        losses.append(F.mse_loss(y, numbers(*y.shape, seed=1) + 1))
        optimiser.zero_grad()
        losses[-1].backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    return losses, torch.cat([x.flatten() for x in model.state_dict().values()])


def hash_for(name):
    with lastbit.torch.exact():
        if name in signals.PROGRAMS:
            return hash_of(signals.PROGRAMS[name](signals.waveform()))
        if name == "linalg":
            return linear_algebra.hash_of_all()
        if name.startswith("train-"):
            return hash_of(trained(name.removeprefix("train-"))[1])
        with torch.no_grad():
            return hash_of(alone(name))


if __name__ == "__main__":
    print(*map(hash_for, sys.argv[1:]))
