"""Maps Fleetcast's model names to the peers'. To benchmark another model, add its row here."""

from bench.anofox_peer import AnofoxPeer
from bench.peer import Peer
from bench.statsforecast_peer import StatsforecastPeer

# A row starts with statsforecast's default, which is the baseline for accuracy.
PEERS: dict[str, tuple[StatsforecastPeer, *tuple[Peer, ...]]] = {
    "autoets": (
        StatsforecastPeer("AutoETS"),
        AnofoxPeer("AutoETS"),
        AnofoxPeer("AutoETS-reduced"),
        AnofoxPeer("GlobalAutoETS"),
    ),
    "auto_theta": (StatsforecastPeer("AutoTheta"), AnofoxPeer("AutoTheta")),
    "theta": (StatsforecastPeer("Theta"),),
    "naive_seasonal": (StatsforecastPeer("SeasonalNaive"),),
}
