"""Times Touchline's importers against kloppy's, and measures their memory on a full match.

Usage: python3 scripts/bench/import_kloppy.py target/release/touchline   (needs `pip install kloppy`)

The files are written from a simulated match. Times are CPU times. Touchline's is the whole of `convert`, from
starting the process to writing the stream; kloppy's is loading to centred metres, without starting Python.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RATE = 25
COMPARED_FRAMES = 10 * 60 * RATE
FULL_MATCH_FRAMES = 96 * 60 * RATE
PLAYERS = range(22)
Point = tuple[float, float]


@dataclass
class Frame:
    players: list[Point]
    ball: Point


def simulate(touchline: str) -> list[Frame]:
    command = [touchline, "simulate", "--seed", "1", "--minutes", "4", "--hz", str(RATE), "-o", "-"]
    messages = map(json.loads, subprocess.run(command, check=True, capture_output=True).stdout.splitlines())
    return [
        Frame([(p["pos"][0], p["pos"][1]) for p in m["players"]], (m["ball"]["pos"][0], m["ball"]["pos"][1]))
        for m in messages
        if m["type"] == "state" and m["period"] == 1 and len(m["players"]) == len(PLAYERS)
    ]


def repeated(lines: list[str], count: int) -> Iterator[tuple[int, str]]:
    """Numbers `count` frames from 1, playing `lines` forwards and backwards so that nobody jumps."""
    loop = lines + lines[::-1]
    return ((index + 1, loop[index % len(loop)]) for index in range(count))


def normalised(point: Point) -> str:
    return f"{point[0] / 105 + 0.5:.5f},{0.5 - point[1] / 68:.5f}"


def write_tracab(folder: Path, frames: list[Frame], count: int) -> None:
    (folder / "meta.xml").write_text(
        f'<TracabMetaData><match iId="1" dtDate="2030-01-01 15:00:00" iFrameRateFps="{RATE}" '
        'fPitchXSizeMeters="105" fPitchYSizeMeters="68">'
        f'<period iId="1" iStartFrame="1" iEndFrame="{count // 2}"/>'
        f'<period iId="2" iStartFrame="{count // 2 + 1}" iEndFrame="{count}"/></match></TracabMetaData>'
    )
    lines = [
        "".join(
            f"{1 - i // 11},{i + 1},{i % 11 + 1},{x * 100:.0f},{y * 100:.0f},1.25;"
            for i, (x, y) in enumerate(frame.players)
        )
        + f":{frame.ball[0] * 100:.0f},{frame.ball[1] * 100:.0f},11,5.50,H,Alive;:\n"
        for frame in frames
    ]
    with (folder / "tracking.dat").open("w") as file:
        file.writelines(f"{number}:{line}" for number, line in repeated(lines, count))


def write_metrica(folder: Path, frames: list[Frame], count: int) -> None:
    for team, own in (("Home", PLAYERS[:11]), ("Away", PLAYERS[11:])):
        lines = [",".join(map(normalised, [*(f.players[i] for i in own), f.ball])) + "\n" for f in frames]
        with (folder / f"{team}.csv").open("w") as file:
            file.write(",,," + f"{team},," * 11 + ",\n,,," + "".join(f"{i + 1},," for i in own) + ",\n")
            file.write("Period,Frame,Time [s]," + "".join(f"Player{i + 1},," for i in own) + "Ball,\n")
            file.writelines(
                f"{1 + (number > count // 2)},{number},{number / RATE},{line}"
                for number, line in repeated(lines, count)
            )


def write_epts(folder: Path, frames: list[Frame], count: int) -> None:
    def parameters(tag: str, **values: object) -> str:
        pairs = (f"<Name>{name}</Name><Value>{value}</Value>" for name, value in values.items())
        return (
            f"<{tag}>" + "".join(f"<ProviderParameter>{p}</ProviderParameter>" for p in pairs) + f"</{tag}>"
        )

    def pair(template: str) -> str:
        return f'<SplitRegister separator=",">{template.format("x")}{template.format("y")}</SplitRegister>'

    halves = parameters(
        "ProviderGlobalParameters",
        first_half_start=1,
        first_half_end=count // 2,
        second_half_start=count // 2 + 1,
        second_half_end=count,
    )
    (folder / "meta.xml").write_text(
        f"<main><Metadata><GlobalConfig><ProviderName>Metrica Sports</ProviderName><FrameRate>{RATE}</FrameRate>"
        f"{halves}</GlobalConfig><Sessions><Session><MatchParameters>"
        '<Score idLocalTeam="T0" idVisitingTeam="T1"><LocalTeamScore>0</LocalTeamScore>'
        "<VisitingTeamScore>0</VisitingTeamScore></Score></MatchParameters>"
        "<FieldSize><Width>105</Width><Height>68</Height></FieldSize></Session></Sessions>"
        '<Teams><Team id="T0"><Name>Home</Name></Team><Team id="T1"><Name>Away</Name></Team></Teams><Players>'
        + "".join(
            f'<Player id="P{i}" teamId="T{i // 11}"><Name>Player {i}</Name><ShirtNumber>{i + 1}</ShirtNumber>'
            f"{parameters('ProviderPlayerParameters', position_type='Unknown', position_index=1)}</Player>"
            for i in PLAYERS
        )
        + '</Players><Devices><Device><Sensors><Sensor id="position"><Name>Position</Name><Channels>'
        + "".join(f'<Channel id="{a}"><Name>{a}</Name><Unit>normalized</Unit></Channel>' for a in "xy")
        + "</Channels></Sensor></Sensors></Device></Devices><PlayerChannels>"
        + "".join(
            f'<PlayerChannel id="p{i}_{a}" channelId="{a}" playerId="P{i}"/>' for i in PLAYERS for a in "xy"
        )
        + "</PlayerChannels></Metadata><DataFormatSpecifications>"
        f'<DataFormatSpecification startFrame="1" endFrame="{count}" separator=":">'
        '<StringRegister name="frameCount"/><SplitRegister separator=";">'
        + "".join(pair(f'<PlayerChannelRef playerChannelId="p{i}_{{}}"/>') for i in PLAYERS)
        + "</SplitRegister>"
        + pair('<BallChannelRef channelId="{}"/>')
        + "</DataFormatSpecification></DataFormatSpecifications></main>"
    )
    lines = [";".join(map(normalised, frame.players)) + f":{normalised(frame.ball)}\n" for frame in frames]
    with (folder / "tracking.txt").open("w") as file:
        file.writelines(f"{number}:{line}" for number, line in repeated(lines, count))


def write_sportec(folder: Path, frames: list[Frame], count: int) -> None:
    (folder / "match.xml").write_text(
        '<PutDataRequest><MatchInformation><Environment PitchX="105" PitchY="68"/>'
        '<Team TeamId="T0" Role="home"/><Team TeamId="T1" Role="guest"/></MatchInformation></PutDataRequest>'
    )
    with (folder / "positions.xml").open("w") as file:
        file.write("<PutDataRequest><Positions>\n")
        for i in [*PLAYERS, None]:
            team, more = (
                ("BALL", 'Z="0.11" BallPossession="1" BallStatus="1"') if i is None else (f"T{i // 11}", "")
            )
            lines = [
                f'T="2030-01-01T15:00:00.000+00:00" X="{x}" Y="{y}" D="3.01" S="0.54" A="0.00" M="1" {more}/>\n'
                for x, y in (frame.ball if i is None else frame.players[i] for frame in frames)
            ]
            for section, start in (("firstHalf", 9_999), ("secondHalf", 99_999)):
                file.write(f'<FrameSet GameSection="{section}" TeamId="{team}" PersonId="P{i}">\n')
                file.writelines(f'<Frame N="{start + n}" {line}' for n, line in repeated(lines, count // 2))
                file.write("</FrameSet>\n")
        file.write("</Positions></PutDataRequest>\n")


def time_kloppy(name: str, folder: Path) -> float:
    """CPU seconds to load every frame."""
    metrica, tracab = (importlib.import_module(f"kloppy.{provider}") for provider in ("metrica", "tracab"))
    centred = "secondspectrum"
    loaders: dict[str, Callable[[], Any]] = {
        "Tracab .dat": lambda: tracab.load(
            folder / "meta.xml", folder / "tracking.dat", coordinates=centred, only_alive=False
        ),
        "Metrica CSV": lambda: metrica.load_tracking_csv(folder / "Home.csv", folder / "Away.csv").transform(
            to_coordinate_system=importlib.import_module("kloppy.domain").SecondSpectrumCoordinateSystem(
                pitch_length=105, pitch_width=68
            )
        ),
        "EPTS": lambda: metrica.load_tracking_epts(
            folder / "meta.xml", folder / "tracking.txt", coordinates=centred
        ),
    }
    start = time.process_time()
    dataset = loaders[name]()
    seconds = time.process_time() - start
    assert len(dataset.records) == COMPARED_FRAMES
    return seconds


def time_touchline(touchline: str, folder: Path, output: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes to convert."""
    _, status, usage = os.wait4(subprocess.Popen([touchline, "convert", folder, "-o", output]).pid, 0)
    assert status == 0
    output.unlink()
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main(touchline: str) -> None:
    frames = simulate(touchline)
    compared = {"Tracab .dat": write_tracab, "Metrica CSV": write_metrica, "EPTS": write_epts}
    # Memory comes first: a child's peak counts the pages it starts with, and kloppy makes this process large.
    for name, write in {**compared, "Sportec": write_sportec}.items():
        with tempfile.TemporaryDirectory() as scratch:
            write(Path(scratch), frames, FULL_MATCH_FRAMES)
            seconds, megabytes = time_touchline(touchline, Path(scratch), Path(scratch, "out.ndjson.gz"))
        print(
            f"{name}, {FULL_MATCH_FRAMES} frames to .ndjson.gz: {seconds:.1f} s, {megabytes:.0f} MB",
            flush=True,
        )
    for name, write in compared.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write(folder, frames, COMPARED_FRAMES)
            ours = {
                kind: time_touchline(touchline, folder, folder / f"out{kind}")[0]
                for kind in (".ndjson", ".ndjson.gz")
            }
            theirs = time_kloppy(name, folder)
        results = (
            f"to {kind} {s / COMPARED_FRAMES * 1e6:.1f} µs ({theirs / s:.0f}x)" for kind, s in ours.items()
        )
        print(
            f"{name}, a frame: kloppy {theirs / COMPARED_FRAMES * 1e6:.0f} µs; " + "; ".join(results),
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1])
