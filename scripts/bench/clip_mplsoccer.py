"""Times a plain 720p tactical clip against the same clip from mplsoccer and matplotlib.

Usage: python3 scripts/bench/clip_mplsoccer.py target/release/touchline   (needs `pip install mplsoccer` and ffmpeg)

Both draw the same 500 frames of a simulated match. Times are CPU times and include ffmpeg. Touchline's is the whole
of `clip`, from starting the process; mplsoccer's leaves out starting Python, importing and reading the match.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

FPS = 25
FRAMES = 500
START_SECS = 10


def cpu_secs(work: Callable[[], object]) -> float:
    """The CPU time that `work` takes here and in the processes that it waits for."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def prepare_mplsoccer(states: list[Any], output: Path) -> Callable[[], None]:
    importlib.import_module("matplotlib").use("Agg")
    animation = importlib.import_module("matplotlib.animation")
    mplsoccer = importlib.import_module("mplsoccer")

    def export() -> None:
        pitch = mplsoccer.Pitch(pitch_type="skillcorner", pitch_length=105, pitch_width=68)
        figure, axes = pitch.draw(figsize=(12.8, 7.2), tight_layout=False)
        home, away, ball = (axes.plot([], [], "o", ms=size)[0] for size in (12, 12, 6))

        def draw(state: Any) -> None:
            places = [player["pos"] for player in state["players"]]
            for dots, points in ((home, places[:11]), (away, places[11:]), (ball, [state["ball"]["pos"]])):
                dots.set_data([point[0] for point in points], [point[1] for point in points])

        animation.FuncAnimation(figure, draw, frames=states).save(output, fps=FPS, dpi=100, codec="libx264")

    return export


def main(touchline: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        match = folder / "match.ndjson"
        subprocess.run([touchline, "simulate", "--minutes", "2", "--hz", str(FPS), "-o", match], check=True)
        messages = map(json.loads, match.read_text(encoding="utf-8").splitlines())
        states = [m for m in messages if m["type"] == "state" and m["t"] >= START_SECS * 1000][:FRAMES]

        span = ["--from", f"{START_SECS}s", "--to", f"{START_SECS + FRAMES / FPS}s", "--fps", str(FPS)]
        clip = [touchline, "clip", str(match), "--camera", "tactical", *span, "-o", str(folder / "ours.mp4")]
        ours = cpu_secs(lambda: subprocess.run(clip, check=True))
        theirs = cpu_secs(prepare_mplsoccer(states, folder / "theirs.mp4"))

    print(f"touchline  {FRAMES / ours:5.1f} frames per CPU-second")
    print(f"mplsoccer  {FRAMES / theirs:5.1f} frames per CPU-second")
    print(f"Touchline takes {ours / theirs:.2f} times the CPU")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
