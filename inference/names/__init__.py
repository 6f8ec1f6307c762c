"""Finding personal names, on this machine."""
