"""Times PyTorch for hip-bench: one JSON request a line in, and its microseconds out."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

try:
    import numpy  # type: ignore[import-not-found, unused-ignore]
    import torch  # type: ignore[import-not-found, unused-ignore]
except ImportError:
    sys.exit()

# Each element type, and that of its sums.
TYPES = {
    "f32": (torch.float32, torch.float32),
    "f64": (torch.float64, torch.float64),
    "i32": (torch.int32, torch.int64),
    "f16": (torch.float16, torch.float32),
    "bf16": (torch.bfloat16, torch.float32),
}


def on_device(queue: Callable[[], object]) -> float:
    """Follows the method of src/timing.rs."""

    def sample(repeats: int) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        queue()
        start.record()
        for _ in range(repeats):
            queue()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1000 / repeats

    repeats = min(max(int(1000 / sample(1)), 1), 200)
    return statistics.median(sample(repeats) for _ in range(11))


def time_sum(shape: dict[str, Any]) -> float:
    element, total = TYPES[shape["element"]]
    rows, cols, pitch, offset = (shape[key] for key in ("rows", "cols", "pitch", "offset"))
    memory = (torch.rand(offset + rows * pitch, device="cuda") * 100).to(element)
    matrix = memory.as_strided((rows, cols), (pitch, 1), offset)
    axis = 0 if shape["down"] else 1
    sums = torch.sum(matrix, axis, dtype=total)
    ends = [matrix.select(1 - axis, end).double().sum() for end in (0, -1)]
    torch.testing.assert_close(sums[[0, -1]].double(), torch.stack(ends), rtol=1e-3, atol=0)
    return on_device(lambda: torch.sum(matrix, axis, dtype=total, out=sums))


def time_elementwise(request: tuple[str, int]) -> float:
    name, length = request
    a, b, out = (torch.rand(length, device="cuda") for _ in range(3))
    work: dict[str, Callable[[], object]] = {
        "add": lambda: torch.add(a, b, out=out),
        "fill": lambda: out.fill_(3),
        "fill_uniform": out.uniform_,
    }
    return on_device(work[name])


def time_file(path: str) -> float:
    def sample() -> float:
        start = time.perf_counter()
        matrix = numpy.load(path)
        torch.from_numpy(matrix).cuda().sum(1).cpu()
        return (time.perf_counter() - start) * 1e6

    sample()
    return statistics.median(sample() for _ in range(5))


def main() -> None:
    works: dict[str, Callable[[Any], float]] = {
        "sum": time_sum,
        "elementwise": time_elementwise,
        "file": time_file,
    }
    if torch.cuda.is_available():
        print("ready", flush=True)
        for line in sys.stdin:
            name, argument = json.loads(line)
            print(works[name](argument), flush=True)


main()
