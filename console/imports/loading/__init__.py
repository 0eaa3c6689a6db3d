"""Storing what was read: the whole file is checked first, then written in batches that each commit alone."""
