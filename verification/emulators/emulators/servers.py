"""Starts and stops the two emulators, on loopback."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

HOST = "127.0.0.1"
BUCKET = "runs"
START_SECONDS = 120


@dataclass(frozen=True)
class Endpoints:
    """Named as in the config's cloud.endpoints."""

    bigquery: str
    bigquery_storage: str
    storage: str


@contextmanager
def emulators(fake_gcs_server: Path, folder: Path) -> Iterator[Endpoints]:
    """BigQuery loads gs:// files from the folder in which Cloud Storage keeps them."""
    buckets = folder / "buckets"
    (buckets / BUCKET).mkdir(parents=True)
    rest, grpc, storage = free_ports(3)
    endpoints = Endpoints(*(f"http://{HOST}:{port}" for port in (rest, grpc, storage)))
    gcs = [
        str(fake_gcs_server),
        "-scheme=http",
        f"-host={HOST}",
        f"-port={storage}",
        f"-external-url={endpoints.storage}",
        "-log-level=warn",
        "-backend=filesystem",
        f"-filesystem-root={buckets}",
    ]
    bigquery = [
        sys.executable,
        "-Wignore",
        "-m",
        "emulators.bigquery",
        str(rest),
        str(grpc),
        str(buckets),
    ]
    with (
        serving(gcs, storage, folder / "storage.log"),
        serving(bigquery, grpc, folder / "bigquery.log"),
    ):
        yield endpoints


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def serving(command: list[str], port: int, log: Path) -> Iterator[None]:
    """Shows the end of the server's log if anything fails."""
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
        try:
            await_port(server, port)
            yield
        except Exception:
            print(f"-- {log.name}", *log.read_text().splitlines()[-10:], sep="\n", file=sys.stderr)
            raise
        finally:
            server.kill()


def await_port(server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(f"{server.args!r} did not start")
