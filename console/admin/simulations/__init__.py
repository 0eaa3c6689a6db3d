"""Asking for a simulation, following it, and reading its report."""

from console.admin.simulations import pages

__all__ = ["pages"]
