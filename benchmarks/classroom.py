"""A hundred visitors on one server, for two minutes; or give SECONDS and VISITORS.

Two have a browser, and one of them comes first. The others open one warmed library at the same
moment. Then all ask for a new one, a tenth of them for their own. After that they change the
measure, and some change the seed, reload, cancel, or open a bad link. Every result that a page
showed is then worked out again here.
"""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from itertools import count
from pathlib import Path
from typing import cast

import numpy as np
from playwright.async_api import Browser, async_playwright

import pruning
from benchmarks.timing import heading
from benchmarks.visitors import PATIENCE_SECONDS, InBrowser, OnTheWire, Sightings, Student
from tests.browser.driving import APP, find_chromium, serve

SERVER = [sys.executable, "-m", "benchmarks.watched_app", *APP[3:]]
WARMED, OTHERS = "kr-vs-kp", ("segment", "car", "cmc", "vowel")
BROWSERS = 2
THINKING_SECONDS = (10, 30)


async def take_seat(browser: Browser, address: str, sightings: Sightings, seat: int) -> Student:
    about = address, sightings, random.Random(seat), WARMED
    if seat >= BROWSERS:
        return OnTheWire(*about)
    page = await browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    return InBrowser(*about, page=page)


async def work(student: Student, seat: int, until: float) -> None:
    wanders, own_seeds = seat % 10 == 1, count(seat + 2, 1000)
    if wanders and seat >= BROWSERS:
        student.dataset = OTHERS[seat // 10 % len(OTHERS)]
    await student.change_seed(next(own_seeds) if wanders else 1, may_cancel=True)
    while time.monotonic() + (pause := student.luck.uniform(*THINKING_SECONDS)) < until:
        await asyncio.sleep(pause)
        whim = student.luck.random()
        if whim < 0.04:
            student.sightings.events["reloads" if whim < 0.02 else "bad links"] += 1
            await student.open("" if whim < 0.02 else "&models=-1")
        elif whim < 0.2 and wanders:
            await student.change_seed(next(own_seeds), may_cancel=whim < 0.1)
        else:
            await student.change_measure()


async def hold_class(
    address: str, seconds: float, visitors: int
) -> tuple[Sightings, dict[str, object], list[BaseException]]:
    """What was seen, how the arrival went, and what failed."""
    async with async_playwright() as playwright:
        # Students have computers of their own, so here their browsers yield to the server.
        with tempfile.TemporaryDirectory() as folder:
            launcher = Path(folder, "chromium")
            launcher.write_text(f'#!/bin/sh\nexec nice {find_chromium()} "$@"\n')
            launcher.chmod(0o700)
            browser = await playwright.chromium.launch(executable_path=launcher)
        sightings = Sightings()
        students = [await take_seat(browser, address, sightings, seat) for seat in range(visitors)]
        teacher = cast(InBrowser, students[0])
        await teacher.open()
        await teacher.try_measures_alone()
        started = time.monotonic()
        await asyncio.gather(*(student.open() for student in students[1:]))
        arrival: dict[str, object] = {
            "The warmed library, until all have it": f"{time.monotonic() - started:.3g} s",
            "Furthest place in the queue for it": max(sightings.places, default=0),
        }
        until = time.monotonic() + seconds
        working = (work(student, seat, until) for seat, student in enumerate(students))
        endings = await asyncio.gather(*working, return_exceptions=True)
        await browser.close()
    return sightings, arrival, [ending for ending in endings if ending is not None]


@cache
def experiment(dataset: str, seed: int) -> pruning.Experiment:
    return pruning.Experiment(dataset, seed=seed, cache=False)


@cache
def expected(dataset: str, seed: int, method: str) -> tuple[int, str]:
    result = experiment(dataset, seed).run(method)
    return result.size, f"{result.test_accuracy:.1%}"


def main(seconds: int = 120, visitors: int = 100) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log, warm = Path(folder, "log"), [*APP[:3], "warm", WARMED, "--library", "heterogeneous"]
        environment = os.environ | {"PRUNING_CACHE_DIR": folder}
        subprocess.run(warm, env=environment, check=True, capture_output=True)
        with serve(SERVER, PRUNING_CACHE_DIR=folder, LOG=str(log)) as address:
            sightings, arrival, failures = asyncio.run(hold_class(address, seconds, visitors))
        events = [json.loads(line) for line in log.read_text().splitlines()]
    trainings = Counter(event["trained"] for event in events if "trained" in event)
    memory = np.array_split([event["megabytes"] for event in events if "megabytes" in event], 5)
    repeated = trainings.total() - len(trainings)
    wrong = [shown for shown in sightings.shown if shown[3:] != expected(*shown[:3])]

    heading(f"{visitors} visitors, {seconds} s", "")
    rows = {
        "Visitors who met a failure": len(failures),
        "Wrong results": f"{len(wrong)} of {len(sightings.shown)}",
        "Trainings that ran twice": f"{repeated} of {len(trainings)}",
        "Disturbances": ", ".join(f"{name} {n}" for name, n in sorted(sightings.events.items())),
        "Server's peak memory in each fifth, MB": ", ".join(f"{part.max():.0f}" for part in memory),
        **arrival,
        "Furthest place for a new library": max(sightings.places, default=0),
    }
    for name, times in sightings.waits.items():
        middle, slow = np.percentile(times, [50, 95])
        rows[f"{name}: median, 95th percentile"] = f"{middle:.3g} s, {slow:.3g} s"
    print("\n".join(f"| {name} | {value} |" for name, value in rows.items()))
    if failures or wrong or repeated:
        raise SystemExit(f"The class went wrong: {failures} {wrong}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
