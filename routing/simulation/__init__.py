"""Playing tickets through workflows on a virtual clock."""
