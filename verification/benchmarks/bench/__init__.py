"""Times and scores Fleetcast beside its peers."""
