"""Maps Fleetcast's model names to the peers'. To benchmark another model, add its row here."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.anofox_peer import AnofoxPeer
from bench.peer import Peer
from bench.prophet_peer import ProphetPeer
from bench.statsforecast_peer import StatsforecastPeer

_MAIN_PANELS = ("m3_monthly", "m3_quarterly", "m3_yearly", "m3_other", "tourism_monthly")
_SLOW_PEER_SAMPLE = 200


@dataclass(frozen=True)
class Comparison:
    """One table of scores."""

    peers: Sequence[Peer]  # the first is the baseline
    panels: Sequence[str] = _MAIN_PANELS
    sample: int | None = None  # series of each panel, if the peers are too slow for all
    timed_only: Sequence[Peer] = ()


def _intermittent(statsforecast: str, anofox: str) -> list[Comparison]:
    peers: list[Peer] = [StatsforecastPeer(statsforecast, intermittent=True), AnofoxPeer(anofox)]
    return [Comparison(peers, ["carparts"]), Comparison(peers)]


# The peers of a model's first comparison are also timed.
COMPARISONS: dict[str, list[Comparison]] = {
    "auto": [Comparison([StatsforecastPeer("AutoETS")])],
    "autoets": [
        Comparison(
            [
                StatsforecastPeer("AutoETS"),
                AnofoxPeer("AutoETS"),
                AnofoxPeer("AutoETS-reduced"),
                AnofoxPeer("GlobalAutoETS"),
            ]
        )
    ],
    "auto_theta": [Comparison([StatsforecastPeer("AutoTheta"), AnofoxPeer("AutoTheta")])],
    "theta": [Comparison([StatsforecastPeer("Theta")])],
    "naive_seasonal": [Comparison([StatsforecastPeer("SeasonalNaive")])],
    "auto_arima": [
        Comparison(
            [StatsforecastPeer("AutoARIMA"), AnofoxPeer("AutoARIMA")],
            sample=_SLOW_PEER_SAMPLE,
            timed_only=[StatsforecastPeer("AutoARIMA", {"approximation": True})],
        )
    ],
    "auto_ces": [Comparison([StatsforecastPeer("AutoCES")])],
    "tbats": [
        Comparison(
            [StatsforecastPeer("AutoTBATS"), AnofoxPeer("AutoTBATS")], sample=_SLOW_PEER_SAMPLE
        )
    ],
    "mstl": [
        # statsforecast's MSTL fails on the panels with no season, where ours is autoets.
        Comparison(
            [StatsforecastPeer("MSTL"), AnofoxPeer("MSTL")],
            ["m3_monthly", "m3_quarterly", "tourism_monthly"],
        ),
        Comparison(
            [
                StatsforecastPeer("MSTL", {"season_length": [24, 168]}),
                StatsforecastPeer("MSTL"),
                AnofoxPeer("MSTL-weekly"),
            ],
            ["m4_hourly"],
        ),
    ],
    "prophet": [Comparison([ProphetPeer()], sample=_SLOW_PEER_SAMPLE)],
    "croston": _intermittent("CrostonClassic", "Croston"),
    "adida": _intermittent("ADIDA", "ADIDA"),
    "imapa": _intermittent("IMAPA", "IMAPA"),
}
