"""Features from several stages of pretrained networks, in PyTorch or ONNX Runtime on the CPU."""

import contextlib
import functools
import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import timm
import torch
from torch import Tensor, nn
from transformers import AutoModel

from work import Array, Work

IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406]).view(1, 3, 1, 1)
IMAGENET_DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1)
BATCH = 32


def joined(stages: list[Tensor]) -> Tensor:
    return torch.cat(
        [nn.functional.normalize(stage.float(), dim=1) for stage in stages], dim=1
    )


class Convolutional(nn.Module):
    """The mean of each stage."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = timm.create_model(
            f"hf_hub:{name}", pretrained=True, features_only=True
        )

    def forward(self, pixels: Tensor) -> Tensor:
        return joined([stage.mean((2, 3)) for stage in self.model(pixels)])


class Transformer(nn.Module):
    """The mean token of layers 1, 3, 6 and 9, and the class token."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(name)

    def forward(self, pixels: Tensor) -> Tensor:
        output = self.model(pixels, output_hidden_states=True)
        means = [output.hidden_states[layer][:, 1:].mean(1) for layer in (1, 3, 6, 9)]
        return joined([*means, output.pooler_output])


@functools.cache
def load(name: str) -> nn.Module:
    network = Convolutional(name) if name.startswith("timm/") else Transformer(name)
    return network.eval().to(memory_format=torch.channels_last)


def in_pytorch(network: nn.Module, is_bfloat16: bool) -> Callable[[Tensor], Array]:
    def run(pixels: Tensor) -> Array:
        with torch.inference_mode(), torch.autocast("cpu", enabled=is_bfloat16):
            return network(pixels).numpy()

    return run


def in_onnx(
    network: nn.Module, example: Tensor, threads: int
) -> Callable[[Tensor], Array]:
    with contextlib.redirect_stdout(sys.stderr):
        program = torch.onnx.export(
            network, (example,), input_names=["pixels"], verbose=False
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(
        program.model_proto.SerializeToString(), options
    )
    return lambda pixels: session.run(None, {"pixels": pixels.numpy()})[0]


def tensor(images: Array, side: int) -> Tensor:
    pixels = torch.from_numpy(images).permute(0, 3, 1, 2) / 255
    if side != pixels.shape[-1]:
        pixels = nn.functional.interpolate(pixels, side, mode="bicubic").clamp(0, 1)
    pixels = (pixels - IMAGENET_MEAN) / IMAGENET_DEVIATION
    return pixels.contiguous(memory_format=torch.channels_last)


@functools.cache
def in_faster_precision(name: str) -> Callable[[Tensor], Array]:
    sample = tensor(np.zeros((BATCH, 140, 140, 3), np.uint8), 140)
    runs = [in_pytorch(load(name), is_bfloat16) for is_bfloat16 in (False, True)]
    return min(
        runs,
        key=lambda run: min(timeit.repeat(lambda: run(sample), number=1, repeat=2)),
    )


def features(name: str, side: int, images: Array) -> Work:
    """For any number of square RGB images, in the precision that this processor is faster at."""
    run = in_faster_precision(name)
    batches = np.split(images, range(BATCH, len(images), BATCH))
    return Work(lambda: np.concatenate([run(tensor(batch, side)) for batch in batches]))


def timed(
    name: str, side: int, runtime: str, threads: int, batch: int, images: Array
) -> Work:
    """Scaling and normalising the images are not timed."""
    torch.set_num_threads(threads)
    batches = tensor(images, side).split(batch)
    if runtime.startswith("PyTorch"):
        run = in_pytorch(load(name), is_bfloat16=runtime.endswith("bfloat16"))
        return Work(lambda: np.concatenate([run(pixels) for pixels in batches]))
    batches = [pixels.contiguous() for pixels in batches]
    workers = threads if runtime.endswith("each batch") else 1
    run, pool = (
        in_onnx(load(name), batches[0], threads // workers),
        ThreadPoolExecutor(workers),
    )
    return Work(lambda: np.concatenate(list(pool.map(run, batches))))
