"""Runs `match3 search` on the problems that other programs have published figures for.

    cargo build --release && python benches/published.py samegame 2s
    python benches/published.py drag 0.25s
    python benches/published.py paths 0.25s
    python benches/published.py challenges 60s
    python benches/published.py threads 10
    python benches/published.py proof 6 --memory-limit 2G

`MATCH3_CORPUS` names the folder of published boards.
Every search replays its line on the reference. `samegame` and `challenges` keep any line that beats
the one under data/results.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
MATCH3 = str(ROOT / "target/release/match3")


def match3(*arguments: str, given: str = "") -> str:
    command = [MATCH3, *arguments]
    return subprocess.run(command, input=given, text=True, check=True, capture_output=True).stdout


def search(board: str, *flags: str) -> Any:
    return json.loads(match3("search", "-", "--json", *flags, given=board))


def corpus() -> Path:
    return Path(os.environ["MATCH3_CORPUS"])


def keep(game: str, number: int, found: Any) -> None:
    """Keeps a line that scores more than the best so far, or as much in fewer cells."""
    path = ROOT / f"data/results/{game}/{number:02}.txt"
    moves = found["moves"] if game == "drag" else [[tap] for tap in found["moves"]]
    lines = [" ".join(f"{row},{column}" for row, column in move) for move in moves]
    if path.exists():
        score, *known = path.read_text().splitlines()
        best = (int(score.removeprefix("# score: ")), -" ".join(known).count(","))
        if best >= (found["score"], -" ".join(lines).count(",")):
            return
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([f"# score: {found['score']}", *lines, ""]))


def samegame(budget: str) -> None:
    total = 0
    for number in range(1, 21):
        board = (corpus() / f"collapse/{number:02}.txt").read_text()
        found = search(board, "--game", "collapse", "--budget", budget, "--threads", "2")
        total += found["score"]
        keep("samegame", number, found)
        print(number, found["score"], f"{found['seconds']:.2f} s", found["settings"], flush=True)
    print("total:", total)


def drag(budget: str) -> None:
    shape = ["--game", "drag", "--rows", "5", "--columns", "6", "--colours", "6"]
    most, steps, seconds = 0, [], []
    boards = match3("generate", *shape, "--count", "200", "--seed", "2026", "--json")
    for line in boards.splitlines():
        began = time.perf_counter()
        found = search(line, "--game", "drag", "--budget", budget, "--threads", "1")
        seconds.append(time.perf_counter() - began)
        census = Counter(candy for row in json.loads(line)["board"] for candy in row)
        most += found["score"] == sum(candies // 3 for candies in census.values())
        steps.append(len(found["moves"][0]) - 1)
    print(f"the most combos on {most} of {len(steps)}, in {statistics.mean(steps):.2f} steps")
    print(f"{statistics.mean(seconds):.3f} s a board, and at most {max(seconds):.3f}")


def paths(budget: str) -> None:
    as_good, steps, their_steps = 0, [], []
    for line in (corpus() / "drag/paths.jsonl").read_text().splitlines():
        theirs = json.loads(line)
        board = json.dumps({"board": theirs["board"]})
        found = search(board, "--game", "drag", "--budget", budget, "--threads", "1")
        as_good += found["score"] >= theirs["score"]
        steps.append(len(found["moves"][0]) - 1)
        their_steps.append(len(theirs["moves"][0]) - 1)
    print(f"as many combos on {as_good} of {len(steps)}")
    print(f"{statistics.mean(steps):.2f} steps, against {statistics.mean(their_steps):.2f}")


def challenges(budget: str) -> None:
    rows = csv.DictReader((corpus() / "drag/challenges.csv").read_text().splitlines())
    for number, row in enumerate(rows, 1):
        board = "\n".join(" ".join(row["board"][start : start + 6]) for start in range(0, 30, 6))
        flags = ["--game", "drag", "--steps", "250", "--budget", budget, "--threads", "2"]
        found = search(board, *flags)
        keep("drag", number, found)
        print(
            f"{found['score']} combos in {len(found['moves'][0]) - 1} steps;",
            f"best known: {row['combos']} in {row['best_known_steps']}",
            flush=True,
        )


def threads(swaps: str) -> None:
    """Times exact search of 20 boards of 8x8 on one thread and on two, in turns."""
    boards = [match3("generate", "--seed", str(seed)) for seed in range(20)]
    turns = []
    for _ in range(9):
        seconds = {"1": 0.0, "2": 0.0}
        for board in boards:
            for count in seconds:
                began = time.perf_counter()
                match3("search", "-", "--swaps", swaps, "--threads", count, given=board)
                seconds[count] += time.perf_counter() - began
        turns.append((seconds["1"] / seconds["2"], seconds["1"], seconds["2"]))
    ratio, one, two = statistics.median_low(turns)
    print(f"{one:.2f} s on one thread and {two:.2f} s on two: {ratio:.2f} times as fast")
    print(f"the turns range from {min(turns)[0]:.2f} to {max(turns)[0]:.2f}")


def proof(seed: str, *flags: str) -> None:
    board = match3("generate", "--rows", "9", "--columns", "9", "--seed", seed)
    command = [MATCH3, "search", "-", "--json", "--threads", "2", *flags]
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdin and run.stdout
        with run.stdin:
            run.stdin.write(board)
        found = json.load(run.stdout)
        peak = os.wait4(run.pid, 0)[2].ru_maxrss / 2**20
    seconds = time.perf_counter() - began
    fields = {name: found.get(name) for name in ["score", "optimal", "upper_bound", "nodes"]}
    print(fields, f"{seconds:.1f} s, {peak:.2f} GiB")


if __name__ == "__main__":
    runs = (samegame, drag, paths, challenges, threads, proof)
    benchmarks: dict[str, Any] = {run.__name__: run for run in runs}
    if len(sys.argv) < 3 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    benchmarks[sys.argv[1]](*sys.argv[2:])
