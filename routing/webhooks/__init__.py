"""Delivering events to other systems."""
