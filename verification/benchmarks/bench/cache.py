"""Keeps the peers' forecasts, which are slow and deterministic. Timings are never kept."""

import hashlib
from pathlib import Path

import numpy as np

from bench.panels import Floats, Panel, Task
from bench.peer import Peer


def forecasts(peer: Peer, panel: Panel, task: Task, folder: Path) -> Floats:
    digest = hashlib.sha256(f"{peer.label} {peer.version} {task.horizon} {task.season}".encode())
    digest.update(panel.lengths.tobytes())
    digest.update(np.concatenate(panel.series()).tobytes())
    path = folder / f"{digest.hexdigest()}.npy"
    if not path.exists():
        folder.mkdir(exist_ok=True)
        partial = path.with_suffix(".partial.npy")  # an interrupted run must not leave half a file
        np.save(partial, peer.run(panel, task).forecasts)
        partial.replace(path)
    return np.asarray(np.load(path), dtype=np.float64)
