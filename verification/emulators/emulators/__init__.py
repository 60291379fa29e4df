"""A whole run against outside emulators."""
