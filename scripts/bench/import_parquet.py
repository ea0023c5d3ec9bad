"""Times a whole 25 Hz match as a table in Parquet against the same table in CSV.

Usage: python3 scripts/bench/import_parquet.py target/release/touchline   (needs `pip install pyarrow`)

The table is written from a simulated match, wide as kloppy exports one and long. Times are the least CPU time of three
runs of `convert`, from starting the process to writing the stream.
"""

import importlib
import multiprocessing
import sys
import tempfile
from pathlib import Path
from typing import Any

from import_kloppy import FULL_MATCH_FRAMES, PLAYERS, RATE, simulate, time_touchline

RUNS = 3
FILES = ("csv", "snappy.parquet", "zstd.parquet")


def write_tables(touchline: str, folder: Path) -> None:
    arrow, csv, parquet = (importlib.import_module(f"pyarrow{part}") for part in ("", ".csv", ".parquet"))
    played = simulate(touchline)
    loop = [[*frame.players, frame.ball] for frame in played + played[::-1]]
    numbers = range(FULL_MATCH_FRAMES)
    half = FULL_MATCH_FRAMES // 2
    clock = {"period_id": [1 + n // half for n in numbers], "time": [n % half / RATE for n in numbers]}
    labels = [(["home", "away"][i // 11], str(i % 11 + 1)) for i in PLAYERS] + [("ball", "")]

    def column(index: int, axis: int) -> list[float]:
        return [loop[n % len(loop)][index][axis] for n in numbers]

    wide: dict[str, Any] = dict(clock)
    parts = []
    for index, (team, player) in enumerate(labels):
        x, y = column(index, 0), column(index, 1)
        name = f"{team}_{player}".rstrip("_")
        wide |= {f"{name}_x": x, f"{name}_y": y}
        who = {"team": [team] * len(x), "player": [player] * len(x)}
        parts.append(arrow.table({**clock, **who, "x": x, "y": y}))
    long = arrow.concat_tables(parts).sort_by([("period_id", "ascending"), ("time", "ascending")])
    for shape, table in (("wide", arrow.table(wide)), ("long", long)):
        csv.write_csv(table, folder / f"{shape}.csv", csv.WriteOptions(quoting_style="none"))
        for codec in ("snappy", "zstd"):
            parquet.write_table(table, folder / f"{shape}.{codec}.parquet", compression=codec)


def main(touchline: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # In a process of its own, since a child's peak memory counts the pages that it starts with.
        writer = multiprocessing.Process(target=write_tables, args=(touchline, folder))
        writer.start()
        writer.join()
        assert writer.exitcode == 0
        for shape in ("wide", "long"):
            runs = [
                [
                    time_touchline(touchline, folder / f"{shape}.{file}", folder / "out.ndjson")
                    for file in FILES
                ]
                for _ in range(RUNS)
            ]
            best = [min(own) for own in zip(*runs, strict=True)]
            for file, (seconds, megabytes) in zip(FILES, best, strict=True):
                print(
                    f"{shape}.{file}: {seconds:.2f} s, {seconds / best[0][0]:.2f} of CSV's, {megabytes:.0f} MB"
                )


if __name__ == "__main__":
    main(sys.argv[1])
