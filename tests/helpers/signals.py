"""Programs on a sound: SciPy's transforms, and Whisper with transformers' feature extractor."""

import functools
import itertools

import numpy as np
import scipy.fft
import torch
import transformers

import lastbit

WHISPER, RATE = "openai/whisper-tiny", 16000


def waveform():
    """Two seconds of a gliding buzz in noise, made in integers."""
    t, noise = np.arange(2 * RATE), np.random.default_rng(33).integers(-300, 300, 2 * RATE)
    buzz = (t * 500 + t * t // 97) % 65536 - 32768
    return ((buzz * abs(t % 6000 - 3000) // 8192 + noise) / 32768).astype(np.float32)


def transforms(sound):
    """The bytes of each kind that is a formula over the FFT, or takes several steps."""
    results = []
    with scipy.fft.set_backend(lastbit.fft):
        for x in (sound[:1800].reshape(40, 45).astype(dtype) for dtype in "fd"):
            for function, type in itertools.product((scipy.fft.dctn, scipy.fft.idstn), range(1, 5)):
                results.append(function(x, type, norm="ortho"))
            results += [scipy.fft.irfftn(x), scipy.fft.ihfftn(x, norm="ortho"), scipy.fft.hfftn(x)]
            results += [scipy.fft.fht(x, 0.1, 0.5, 0.2, 0.3), scipy.fft.ifht(x, 0.1, -7.5)]
    return torch.from_numpy(np.concatenate([y.ravel().view(np.uint8) for y in results]))


def features(sounds):
    """Every Whisper up to large-v2 has these settings, so they need no download."""
    extractor = transformers.WhisperFeatureExtractor()
    return extractor(sounds, sampling_rate=RATE, return_tensors="pt").input_features


@functools.cache
def recogniser():
    model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(WHISPER).eval()
    return transformers.AutoProcessor.from_pretrained(WHISPER), model


def transcript(sound):
    """The bytes of the features, of each step's logits, and of the text."""
    processor, model = recogniser()
    x = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
    found = model.generate(x, max_new_tokens=24, output_logits=True, return_dict_in_generate=True)
    text = processor.batch_decode(found.sequences)[0]
    parts = [y.flatten().view(torch.uint8) for y in (x, *found.logits)]
    return torch.cat([*parts, torch.tensor(list(text.encode()), dtype=torch.uint8)])


PROGRAMS = {"transforms": transforms, "features": features, "transcript": transcript}
