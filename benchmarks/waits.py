"""The waits that a user meets, through the dashboard, the command line and Python: `python -m benchmarks.waits`."""

import tempfile
from pathlib import Path

import click

from engine.data.samples import FOLDER

from .tables import rare_events
from .waits_dashboard import dashboard_waits, sample_waits
from .waits_engine import command_waits, python_waits


@click.command()
@click.option("--rows", "sizes", multiple=True, type=int, default=[100_000, 1_000_000], help="Generated table sizes.")
@click.option("--through", multiple=True, type=click.Choice(["demo", "dashboard", "command", "python"]))
def main(sizes: tuple[int, ...], through: tuple[str, ...]) -> None:
    """Print a Markdown table for each way in, with the bank sample beside generated tables."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = {"Bank sample": (FOLDER / "bank_marketing.csv", "deposit")}
        for rows in filter(None, sizes):
            table = rare_events(rows, 0, numbers=14, categories=6, rate=0.02, gaps=0.05)
            table.to_csv(path := folder / f"events-{rows}.csv", index=False)
            tables[f"{rows:,} x 20"] = (path, "y")
        if not through or "demo" in through:
            runs = {"With nothing compiled": True, "Once compiled": False}
            _print("The demo", {title: sample_waits(folder, is_fresh_install=fresh) for title, fresh in runs.items()})
        for way, measure in (("dashboard", dashboard_waits), ("command", command_waits), ("python", python_waits)):
            if not through or way in through:
                _print(way.capitalize(), {title: measure(*table, folder) for title, table in tables.items()})


def _print(heading: str, columns: dict[str, dict[str, float]]) -> None:
    print(f"\n| {heading} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for step in dict.fromkeys(step for waits in columns.values() for step in waits):
        unit = "GB" if "memory" in step else "s"
        cells = [
            f"{waits[step]:.{2 if waits[step] < 10 else 0}f} {unit}" if step in waits else ""
            for waits in columns.values()
        ]
        print(f"| {step} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
