"""Server-Sent Events for agents, served by an async process of its own."""
