"""Holds `find turnover` against a provider's events, with the events taken away and with them.

Usage: python3 scripts/bench/turnovers.py target/release/touchline DELIVERY...

By the events, a team is in control once it completes a pass or has two deeds on the ball running. A turnover is that
changing sides with no stoppage between. One that is found within 2 s, for the same team, is right.
"""

import json
import subprocess
import sys
from typing import Any

Message = dict[str, Any]
Turnover = tuple[int, str]

WITHIN_MS = 2000
DEEDS = {"pass", "shot", "recovery", "interception", "take-on", "dispossessed", "carry"}
STOPPAGES = {"out_of_bounds", "foul", "x_offside", "goal", "period_end"}


def lines_of(command: list[str], stream: list[Message]) -> list[Message]:
    text = "".join(json.dumps(message) + "\n" for message in stream)
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def by_events(stream: list[Message]) -> list[Turnover]:
    teams = {player["id"]: team["id"] for team in stream[0]["teams"] for player in team["players"]}
    turnovers: list[Turnover] = []
    control: str | None = None
    run: list[Turnover] = []
    for event in stream:
        kind = event.get("name", event["type"].removeprefix("event."))
        team = teams.get(event.get("player", event.get("from")))
        if kind in STOPPAGES:
            control, run = None, []
        elif kind in DEEDS and team:
            run = [*(deed for deed in run if deed[1] == team), (event["t"], team)]
            if control is None or (control != team and (len(run) > 1 or event.get("success"))):
                turnovers += [run[0]] if control else []
                control = team
    return turnovers


def main() -> None:
    touchline, *deliveries = sys.argv[1:]
    for delivery in deliveries:
        stream = lines_of([touchline, "convert", delivery, "-o", "-"], [])
        truth = by_events(stream)
        tracking = [message for message in stream if not message["type"].startswith("event.")]
        for name, given in (("tracking alone", tracking), ("with events", stream)):
            found = [
                (it["t"], it["team"])
                for it in lines_of([touchline, "find", "turnover", "-", "--json"], given)
            ]
            right = sum(
                any(team == own and abs(t - when) <= WITHIN_MS for when, own in found) for t, team in truth
            )
            print(f"{delivery}, {name}: precision {right} of {len(found)}, recall {right} of {len(truth)}")


if __name__ == "__main__":
    main()
