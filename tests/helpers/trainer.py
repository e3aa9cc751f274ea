"""Hugging Face's Trainer with its defaults, on a tiny model. Run as a program, it prints a hash."""

import tempfile

import torch
import transformers

import lastbit.torch
from helpers.torch_checks import hash_of

SIZES = {"vocab_size": 50, "n_positions": 12, "n_embd": 24, "n_layer": 1, "n_head": 2}


def trained(**arguments):
    """The weights before and after six steps."""
    with tempfile.TemporaryDirectory() as folder, lastbit.torch.exact():
        transformers.set_seed(31)
        config = transformers.GPT2Config(bos_token_id=0, eos_token_id=0, **SIZES)
        model = transformers.GPT2LMHeadModel(config)
        before = torch.nn.utils.parameters_to_vector(model.parameters())
        texts = [{"input_ids": x, "labels": x} for x in torch.randint(50, (13, 12))]
        settings = transformers.TrainingArguments(folder, **arguments)
        transformers.Trainer(model, settings, train_dataset=texts).train()
        return before, torch.nn.utils.parameters_to_vector(model.parameters())


if __name__ == "__main__":
    print(hash_of(trained()[1]))
