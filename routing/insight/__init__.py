"""Read-only answers: what waits and why, how the floor is doing, and what an agent would get."""
