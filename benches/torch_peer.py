"""Times PyTorch for hip-bench: one JSON request a line in, and its microseconds out."""

import json
import math
import re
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

    queue()
    once = sample(1)
    if once > 20_000:
        return once
    repeats = min(max(int(1000 / once), 1), 200)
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


# The work of the section `algorithms`, on two random matrices `a` and `b` of one shape. A number in
# a name stands as N, and is `n`.
WORK: dict[str, Callable[[Any, Any, int], object]] = {
    "row max": lambda a, b, n: a.amax(1),
    "row argmax": lambda a, b, n: a.argmax(1),
    "row variance": lambda a, b, n: a.var(1),
    "row distance": lambda a, b, n: (a - b).square().sum(1),
    "row norm": lambda a, b, n: torch.linalg.vector_norm(a, dim=1),
    "row dot": lambda a, b, n: (a * b).sum(1),
    "row gemv": lambda a, b, n: a.mv(b[0]),
    "column max": lambda a, b, n: a.amax(0),
    "column argmax": lambda a, b, n: a.argmax(0),
    "column variance": lambda a, b, n: a.var(0),
    "column distance": lambda a, b, n: (a - b).square().sum(0),
    "column norm": lambda a, b, n: torch.linalg.vector_norm(a, dim=0),
    "column gemv": lambda a, b, n: a.t().mv(b.flatten()[: len(a)]),
    "row scan": lambda a, b, n: a.cumsum(1, dtype=torch.float32 if a.element_size() == 2 else None),
    "transpose": lambda a, b, n: a.t().clone(memory_format=torch.contiguous_format),
    "gather": lambda a, b, n: a.index_select(0, b),
    "histogram of N bins": lambda a, b, n: torch.histc(a, n, 0, 1),
    "sums by N labels": lambda a, b, n: a.new_zeros(n, a.shape[1]).index_add_(0, b, a),
    "scale": lambda a, b, n: a.mul_(-1),
    "axpy": lambda a, b, n: a.add_(b, alpha=-1),
    "fill_normal": lambda a, b, n: a.normal_(),
    "subtract a row": lambda a, b, n: a - b[0],
    "subtract a column": lambda a, b, n: a - b.flatten()[: len(a), None],
    "cast to f16": lambda a, b, n: a.half(),
    "sort of pairs": lambda a, b, n: a.flatten().sort(stable=True),
}
# For these, `b` is a random index for each row, below `n` or else below the count of rows.
INDEXED = {"gather", "sums by N labels"}


def time_algorithm(request: tuple[str, dict[str, Any], bool]) -> float:
    """NaN if PyTorch has no such work, or none for this type."""
    name, shape, compiled = request
    key, number = re.sub(r"\b\d+\b", "N", name), re.search(r"\b\d+\b", name)
    if key not in WORK:
        return math.nan
    rows, cols, element = shape["rows"], shape["cols"], TYPES[shape["element"]][0]
    n, scale = int(number[0]) if number else rows, 1 if element.is_floating_point else 2**31
    a, b = ((torch.rand(rows, cols, device="cuda") * scale).to(element) for _ in range(2))
    if key in INDEXED:
        b = torch.randint(n, (rows,), dtype=torch.int32, device="cuda")
    work = WORK[key]
    if compiled:
        torch.compiler.reset()
        work = torch.compile(work, dynamic=False)
    try:
        return on_device(lambda: work(a, b, n))
    except RuntimeError as error:
        print(f"PyTorch is left out of {name}: {str(error).splitlines()[0]}", file=sys.stderr)
        return math.nan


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
        "algorithm": time_algorithm,
        "file": time_file,
    }
    if torch.cuda.is_available():
        print("ready", flush=True)
        for line in sys.stdin:
            name, argument = json.loads(line)
            print(works[name](argument), flush=True)


main()
