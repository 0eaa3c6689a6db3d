"""One module a scenario. Its docstring is its title, and its `run(bench)` yields the rows of its table."""
