"""All the benchmarks, one after another: `make benchmark`."""

import subprocess
import sys

for name in ("models", "accuracy", "reading", "drag", "explain", "waits", "intervals", "splits", "weak_spots"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
    print(flush=True)
