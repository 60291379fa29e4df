"""Describes what the figures were measured on."""

import os
import platform
import re
from pathlib import Path

from threadpoolctl import threadpool_info

from bench import anofox_peer, process, report, statsforecast_peer
from bench.prophet_peer import ProphetPeer


def cores() -> int:
    """The cores that Fleetcast may use, which `taskset` can narrow."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def describe() -> None:
    java = Path(home, "bin/java") if (home := os.environ.get("JAVA_HOME")) else "java"
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    kernels = {pool["architecture"] for pool in threadpool_info() if pool.get("architecture")}
    python = f"Python {platform.python_version()}, BLAS {'/'.join(sorted(kernels)) or 'unknown'}"
    rust = process.run(["rustc", "--version"]).split()[1]
    report.section("Machine")
    rows = [
        ["Processor", _processor()],
        ["Cores", str(cores())],
        ["Memory", f"{memory:.0f} GiB"],
        ["System", f"{platform.system()} {platform.machine()}"],
        ["JDK", process.run([java, "--version"]).splitlines()[0]],
        ["statsforecast", f"{statsforecast_peer.version()} ({python})"],
        ["prophet", ProphetPeer().version],
        ["anofox-forecast", f"{anofox_peer.version()} (Rust {rust}, LTO, native CPU)"],
    ]
    report.table(["Part", "Value"], rows, align="---")


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    vectors = [flag for flag in ("avx2", "avx512f", "asimd", "sve") if flag in text.split()]
    return ", ".join([name[1] if name else platform.processor() or "unknown", *vectors])
