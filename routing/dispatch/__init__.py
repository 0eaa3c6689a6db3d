"""Push routing: offering work to agents who did not ask."""
