"""Where waiting tickets live: PostgreSQL in production, memory in simulations and tests."""
