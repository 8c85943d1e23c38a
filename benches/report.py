"""Rewrites the tables of docs/performance.md, and draws docs/bandwidth.svg, from hip-bench's JSON.

Usage: python3 benches/report.py RESULTS.json...

A table stands between `<!-- NAME -->` and `<!-- end -->`. One whose sections are in none of the
files stays as it is. The plot needs matplotlib.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
OURS = "hip-rt"
PEERS = ["CUB", "rocPRIM", "cuBLAS", "rocBLAS", "PyTorch", "textbook"]
SHOWN_WIDTHS = {1, 3, 8, 33, 257, 10_001, 25_000_000} | {10**power for power in (2, 3, 4, 5, 6, 8)}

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
    "calls": lambda s: others(s["calls"] + [c for c in s["transfers"] if "bytes" not in c], "Call"),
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


def main(files: list[str]) -> None:
    sections: Sections = {}
    for file in files:
        results = json.loads(Path(file).read_text())
        prefix = "cpu " if results["platform"] == "cpu" else ""
        found = {prefix + section["name"]: section["cases"] for section in results["sections"]}
        if "rows" in found:
            plot(found["rows"], results["device"])
        sections |= found

    def refresh(table: re.Match[str]) -> str:
        try:
            return f"<!-- {table[1]} -->\n{TABLES[table[1]](sections)}\n<!-- end -->"
        except KeyError as missing:
            print(f"kept the table {table[1]}: the results have no {missing}")
            return table[0]

    page = DOCS / "performance.md"
    page.write_text(
        re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", refresh, page.read_text(), flags=re.DOTALL)
    )


if __name__ == "__main__":
    main(sys.argv[1:])
