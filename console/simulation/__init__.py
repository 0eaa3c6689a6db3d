"""Simulations for people: the files that go in, and the table and report that come out."""
