"""Read-only answers: what an agent would get, and why a ticket still waits."""
