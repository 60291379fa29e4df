"""One generated panel, as a file and as a table."""

import csv
import json
import random
import urllib.request
from datetime import date, timedelta
from pathlib import Path

PROJECT = "test-project"
TABLE = f"{PROJECT}.sales.panel"
COLUMNS = {"ts_id": "STRING", "ds": "DATE", "y": "FLOAT64"}
# Enough for two chunks, so that each of two ranks has one.
SERIES = 40
DAYS = 500

Row = tuple[str, str, float]


def generate() -> list[Row]:
    """The quote in each id tests the literals of the row restrictions."""
    noise = random.Random(1)
    days = [str(date(2024, 1, 1) + timedelta(days=day)) for day in range(DAYS)]
    return [
        (f"café's-{series}", day, 50 + series + 4 * (step % 7) + noise.gauss())
        for series in range(SERIES)
        for step, day in enumerate(days)
    ]


def write_file(rows: list[Row], file: Path) -> None:
    with file.open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([tuple(COLUMNS), *rows])


def load_table(file: Path, bigquery: str) -> None:
    _, dataset, table = TABLE.split(".")
    project = f"{bigquery}/bigquery/v2/projects/{PROJECT}"
    post(f"{project}/datasets", {"datasetReference": {"datasetId": dataset}, "location": "US"})
    load = {
        "destinationTable": {"datasetId": dataset, "tableId": table},
        "schema": {"fields": [{"name": name, "type": kind} for name, kind in COLUMNS.items()]},
        "sourceUris": [file.as_uri()],
    }
    post(f"{project}/jobs", {"configuration": {"load": load}})


def post(url: str, body: object) -> None:
    request = urllib.request.Request(
        url, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
