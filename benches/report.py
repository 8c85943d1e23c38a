"""Rewrites the tables of the READMEs and docs/, and draws docs/bandwidth.svg, from hip-bench's JSON.

Usage: python3 benches/report.py RESULTS.json...

A table stands between `<!-- NAME -->` and `<!-- end -->`. `<!-- NAME: A, B -->` keeps to the cases
whose names begin with A or B. A partial run changes only what it holds: the tables of its sections,
and its own rows of the tables that draw on several. Of two files, the later wins. The plot needs
matplotlib.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
OURS = "hip-rt"
PEERS = ["CUB", "rocPRIM", "cuBLAS", "rocBLAS", "PyTorch", "torch.compile", "textbook"]
SHOWN_WIDTHS = {1, 3, 8, 33, 257, 10_001, 25_000_000} | {10**power for power in (2, 3, 4, 5, 6, 8)}
# The calls that a user would choose a library or a way of working by. The JSON has the others.
SHOWN_CALLS = (
    "launch with three buffers",
    "allocate and drop",
    "zeros 4 KiB",
    "zeros 64 MiB",
    "pinned",
    "fill with 8 bytes 4 KiB",
    "managed 64 MiB",
    "upload from pinned 64 MiB",
    "download to pinned 64 MiB",
    "an event that only orders",
    "overlap two fills",
    "compile a kernel",
)

Case = dict[str, Any]
Sections = dict[str, list[Case]]
Row = list[str]


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 1000 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def size(count: int) -> str:
    units = [(10**6, "MB")] if count % 10**6 == 0 else [(2**20, "MiB"), (2**10, "KiB")]
    return next((f"{count // n} {unit}" for n, unit in units if count % n == 0), f"{count} B")


def markdown(head: Row, rows: Iterable[Row]) -> str:
    lines = [head, ["---"] + ["---:"] * (len(head) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def contenders(cases: list[Case]) -> list[str]:
    return [name for name in [OURS, *PEERS] if all(name in case["us"] for case in cases)]


def fastest_peer(case: Case) -> float:
    return float(min(us for name, us in case["us"].items() if not name.startswith(OURS)))


def shares(cases: list[Case], name: str = OURS) -> list[float]:
    return [case["floor_us"] / case["us"][name] for case in cases]


def sweep(cases: list[Case]) -> str:
    names = contenders(cases)
    rows = [
        ["{rows:,} × {cols:,}".format(**case["shape"]), number(case["floor_us"])]
        + [number(case["us"][name]) for name in names]
        for case in cases
        if case["shape"]["cols"] in SHOWN_WIDTHS
    ]
    summaries: list[tuple[str, Callable[[list[float]], float]]] = [
        (f"Floor ÷ time, mean of {len(cases)} shapes", geometric_mean),
        ("Floor ÷ time, worst shape", min),
    ]
    for label, summary in summaries:
        rows.append([label, ""] + [f"**{summary(shares(cases, name)):.3f}**" for name in names])
    return markdown(["Rows × columns", "Floor", *names], rows)


def others(cases: list[Case], label: str) -> str:
    rows = [
        [case["name"], number(case["us"][OURS])]
        + [", ".join(f"{name}: {number(us)}" for name, us in case["us"].items() if name != OURS)]
        for case in cases
    ]
    return markdown([label, OURS, "Beside it"], rows)


def grouped(cases: list[Case], key: Callable[[Case], str]) -> dict[str, list[Case]]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(key(case), []).append(case)
    return groups


def lines_of(case: Case) -> str:
    return "columns" if case["shape"]["down"] else "rows"


def kinds(sections: Sections) -> str:
    groups = grouped(sections["types"], lambda c: f"`{c['shape']['element']}` {lines_of(c)}")
    groups |= grouped(sections["views"], lambda c: f"`f32` views, {lines_of(c)}")
    rows = (
        [name, str(len(cases)), f"{geometric_mean(shares(cases)):.3f}", f"{min(shares(cases)):.3f}"]
        for name, cases in groups.items()
    )
    return markdown(["Sums of", "Shapes", "Mean", "Worst"], rows)


def blocks(sections: Sections) -> str:
    rows = (
        [
            case["name"],
            number(case["us"][OURS]),
            f"{shares([case])[0]:.2f}",
            number(fastest_peer(case)),
        ]
        for case in sections["blocks"]
    )
    return markdown(["View", OURS, "Floor ÷ time", "Fastest peer"], rows)


def small(sections: Sections) -> str:
    def nominal_size(case: Case) -> str:
        actual = case["shape"]["rows"] * case["shape"]["cols"] * 4
        kilobytes = next(n for n in (4, 400, 4000, 16_000, 40_000) if actual <= n * 1000)
        return f"{kilobytes // 1000} MB" if kilobytes > 1000 else f"{kilobytes} KB"

    rows = []
    for name, cases in grouped(
        sections["small"], lambda c: f"{nominal_size(c)}, {lines_of(c)}"
    ).items():
        times = [case["us"][OURS] for case in cases]
        leads = [fastest_peer(case) / case["us"][OURS] for case in cases]
        behind = f"{sum(lead < 1 for lead in leads)} of {len(cases)}"
        span = f"{number(min(times))} to {number(max(times))}"
        rows.append([name, span, f"{geometric_mean(leads):.2f}", f"{min(leads):.2f}", behind])
    return markdown(
        ["Matrices", OURS, "Fastest peer ÷ hip-rt, mean", "Worst", "Shapes behind"], rows
    )


def elementwise(sections: Sections) -> str:
    rows = (
        [f"`{name}`", number(cases[0]["floor_us"]), number(cases[0]["us"][OURS])]
        + [number(cases[0]["us"].get("PyTorch")), f"{min(shares(cases)):.3f}"]
        for name, cases in grouped(sections["elementwise"], lambda c: c["name"].split()[0]).items()
    )
    return markdown(
        ["Call", "Floor", "hip-rt, `f32`", "PyTorch, `f32`", "Worst floor ÷ time"], rows
    )


def transfers(sections: Sections) -> str:
    def cell(case: Case) -> str:
        return " / ".join(
            number(us) for _, us in sorted(case["us"].items(), key=lambda u: u[0] != OURS)
        )

    copies = [case for case in sections["transfers"] if "bytes" in case]
    by_size = grouped(copies, lambda case: size(case["bytes"]))
    order = " / ".join(sorted(copies[0]["us"], key=lambda name: name != OURS))
    head = [
        "Size",
        *(
            name.capitalize().replace("vec", "`Vec`")
            for name in grouped(copies, lambda c: c["name"].split(",")[0])
        ),
    ]
    return f"Each cell is {order}.\n\n" + markdown(
        head, ([name, *map(cell, cases)] for name, cases in by_size.items())
    )


def mean_and_worst(cases: list[Case], name: str = OURS) -> str:
    timed = [case for case in cases if name in case["us"]]
    if not timed:
        return ""
    mean, worst = geometric_mean(shares(timed, name)), min(shares(timed, name))
    text = f"{mean:.2f} ({worst:{'.2f' if worst >= 0.01 else '.1g'}})"
    return text if len(timed) == len(cases) else f"{text} on {len(timed)}"


def vendor_of(cases: list[Case]) -> str:
    names = [*PEERS[:4], "CUB with offsets"]
    return next((name for name in names if any(name in case["us"] for case in cases)), "")


def beside_peers(cases: list[Case], cell: Callable[[str], str]) -> Row:
    vendor = vendor_of(cases)
    return [
        cell(OURS),
        cell("PyTorch"),
        cell("torch.compile"),
        vendor and f"{vendor} {cell(vendor)}",
    ]


BESIDE_PEERS = [OURS, "PyTorch", "torch.compile", "Vendor's library"]


def algorithms(sections: Sections) -> tuple[Row, list[Row]]:
    rows = [
        [work, str(len(cases)), *beside_peers(cases, partial(mean_and_worst, cases))]
        for work, cases in grouped(sections.get("algorithms", []), lambda c: c["work"]).items()
    ]
    return ["Floor ÷ time, mean (worst)", "Shapes", *BESIDE_PEERS], rows


def times(sections: Sections) -> tuple[Row, list[Row]]:
    def row(case: Case) -> Row:
        cells = beside_peers([case], lambda name: number(case["us"].get(name)))
        return [case["name"], number(case["floor_us"]), *cells]

    return ["Microseconds", "Floor", *BESIDE_PEERS], list(map(row, sections.get("algorithms", [])))


def leads(cases: list[Case], names: Iterable[str]) -> str:
    """How many times as long each peer takes, over the cases that it ran."""
    ratios = {
        name: [case["us"][name] / case["us"][OURS] for case in cases if name in case["us"]]
        for name in names
    }
    means = {name: geometric_mean(each) for name, each in ratios.items() if each}
    return ", ".join(f"{mean:.{0 if mean >= 10 else 1}f}× {name}" for name, mean in means.items())


def headline(sections: Sections, chinese: bool = False) -> tuple[Row, list[Row]]:
    def of_limit(cases: list[Case]) -> Row:
        mean, worst = geometric_mean(shares(cases)), min(shares(cases))
        english = f"{mean:.0%} of the memory's limit over {len(cases)} widths, {worst:.0%} at worst"
        translated = f"{len(cases)} 种行宽平均达到显存带宽上限的 {mean:.0%}，最低 {worst:.0%}"
        return [translated if chinese else english, leads(cases, PEERS[:-1])]

    def rate(cases: list[Case]) -> Row:
        case = max(cases, key=lambda case: case["bytes"])
        speed = f"{case['bytes'] / case['us'][OURS] / 1000:.0f} GB/s ({size(case['bytes'])})"
        return [speed, leads([case], ["cudarc"])]

    def call(cases: list[Case]) -> Row:
        peers = [name for name in cases[0]["us"] if not name.startswith(OURS)]
        against = leads(cases, peers).replace("cudarc, ", "cudarc's ")
        return [f"{number(cases[0]['us'][OURS])} µs", against]

    # Each row's section, the start of its cases' names, and its label in both languages.
    rows = [
        (of_limit, "rows", "", "Row sums", "行求和"),
        (of_limit, "columns", "", "Column sums", "列求和"),
        (of_limit, "algorithms", "row argmax f32", "Row argmax", "行 argmax"),
        (of_limit, "algorithms", "row variance f32", "Row variance", "行方差"),
        (of_limit, "algorithms", "row distance f32", "Your own fused reduction", "自定义融合归约"),
        (of_limit, "algorithms", "row scan f32", "Row scans", "行前缀和"),
        (of_limit, "algorithms", "transpose f32", "Transpose", "转置"),
        (rate, "transfers", "upload,", "Upload a slice", "上传切片"),
        (rate, "transfers", "download into a slice,", "Download into a slice", "下载到切片"),
        (call, "calls", "launch with three", "A checked, typed launch", "带类型检查的内核启动"),
        (
            call,
            "calls",
            "allocate and drop 64",
            "Allocate 64 MiB: a cache hit",
            "分配 64 MiB（命中缓存）",
        ),
    ]
    head = ["Work", OURS, "Time that the peers take"]
    return ["任务", OURS, "对比库的耗时"] if chinese else head, [
        [labels[chinese], *cells(cases)]
        for cells, section, start, *labels in rows
        if (cases := [case for case in sections.get(section, []) if case["name"].startswith(start)])
    ]


# Tables whose rows may come from several runs. A row is known by its first cell.
MERGED_TABLES: dict[str, Callable[[Sections], tuple[Row, list[Row]]]] = {
    "algorithms": algorithms,
    "times": times,
    "headline": headline,
    "headline-zh": partial(headline, chinese=True),
}

TABLES: dict[str, Callable[[Sections], str]] = {
    "square": lambda s: markdown(
        ["Contender", "Time"],
        (
            [name, number(us)]
            for name, us in sorted(
                {"floor": s["square"][0]["floor_us"], **s["square"][0]["us"]}.items(),
                key=lambda u: u[1],
            )
        ),
    ),
    "rows": lambda s: sweep(s["rows"]),
    "columns": lambda s: sweep(s["columns"]),
    "kinds": kinds,
    "blocks": blocks,
    "small": small,
    "elementwise": elementwise,
    "transfers": transfers,
    "calls": lambda s: others([c for c in s["calls"] if c["name"].startswith(SHOWN_CALLS)], "Call"),
    "file": lambda s: others(s["file"], "Work"),
    "cpu": lambda s: others(s["cpu square"], "Work"),
}


def plot(cases: list[Case], device: str) -> None:
    from matplotlib import pyplot, rcParams

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": OURS, "font.size": 11})
    figure, axes = pyplot.subplots(figsize=(9, 4.6), layout="constrained")
    widths = [case["shape"]["cols"] for case in cases]
    limit = cases[0]["bytes"] / cases[0]["floor_us"] / 1000
    axes.axhline(limit, color="gray", linestyle="--", linewidth=1, label="read-only pass")
    for name, colour in zip(
        contenders(cases), ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#555555"]
    ):
        rates = [case["bytes"] / case["us"][name] / 1000 for case in cases]
        axes.plot(widths, rates, label=name, color=colour, linewidth=2.6 if name == OURS else 1.2)
    megabytes = cases[-1]["bytes"] / 1e6
    axes.set(xscale="log", xlim=(widths[0], widths[-1]), ylim=(0, None))
    axes.set(xlabel="Elements in a row", ylabel="GB/s, read and written")
    axes.set_title(f"Row sums of {megabytes:.0f} MB of f32 on an {device}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    figure.savefig(DOCS / "bandwidth.svg", metadata={"Date": None, "Creator": None})


def read(files: list[str]) -> Sections:
    sections: Sections = {}
    for file in files:
        results = json.loads(Path(file).read_text())
        prefix = "cpu " if results["platform"] == "cpu" else ""
        for section in results["sections"]:
            name, cases = prefix + section["name"], section["cases"]
            # A run of some kinds of work leaves the others in place.
            works = {case.get("work") for case in cases}
            sections[name] = [
                c for c in sections.get(name, []) if c.get("work") not in works
            ] + cases
            if name == "rows":
                plot(cases, results["device"])
    return sections


def refreshed(name: str, old: str, sections: Sections) -> str:
    if name in MERGED_TABLES:
        head, rows = MERGED_TABLES[name](sections)
        kept = [[cell.strip() for cell in line.split("|")[1:-1]] for line in old.splitlines()[2:]]
        return markdown(head, {row[0]: row for row in kept + rows}.values()) + "\n" if rows else old
    table = TABLES[name]
    try:
        return table(sections) + "\n"
    except KeyError as missing:
        print(f"kept the table {name}: the results have no {missing}")
        return old


def main(files: list[str]) -> None:
    sections = read(files)

    def refresh(table: re.Match[str]) -> str:
        starts = tuple((table["starts"] or "").split(", "))
        chosen = {
            name: [case for case in cases if case["name"].startswith(starts)]
            for name, cases in sections.items()
        }
        return table["mark"] + refreshed(table["name"], table["old"], chosen) + "<!-- end -->"

    pattern = r"(?P<mark><!-- (?P<name>[\w-]+)(: (?P<starts>[^>]*))? -->\n)(?P<old>.*?)<!-- end -->"
    for page in [*ROOT.glob("README*.md"), *DOCS.glob("*.md")]:
        text = page.read_text(encoding="utf-8")
        page.write_text(re.sub(pattern, refresh, text, flags=re.DOTALL), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
