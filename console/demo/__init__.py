"""A generated ride-hailing support organisation, for `./run demo`."""
