"""Every model beside its peers, as a Markdown table: `python -m benchmarks.models [WORD...]`."""

import click

from .harness import all_cases, race


@click.command()
@click.argument("words", nargs=-1)
@click.option("--seeds", default=3, show_default=True, help="Tables drawn for each case.")
def main(words: tuple[str, ...], seeds: int) -> None:
    """Run the cases whose name has any of the WORDS, or all of them."""
    print("| Work | Peer | Ours | Peer's | Ratio | Target | Accuracy, ours / peer's | Peak MB, ours / peer's |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for case in all_cases():
        if words and not any(word.lower() in case.name.lower() for word in words):
            continue
        peers = race(case, seeds)
        ours = peers.pop("Skewlens")
        against = case.against or min(peers, key=lambda name: peers[name].seconds)
        for position, (name, peer) in enumerate(peers.items()):
            ratio = peer.seconds / ours.seconds
            target = f"{case.target:g}x{'' if ratio >= case.target else ', **missed**'}" if name == against else ""
            cells = [
                "" if position else case.name,
                name,
                f"{ours.seconds:.2f} s",
                f"{peer.seconds:.2f} s",
                f"{ratio:.1f}x",
                target,
                f"{ours.accuracy:.3f} / {peer.accuracy:.3f}{' **lower**' * (ours.accuracy < peer.accuracy - 0.005)}",
                f"{ours.peak_bytes / 1e6:,.0f} / {peer.peak_bytes / 1e6:,.0f}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
