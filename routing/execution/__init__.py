"""Running a workflow's chain of steps, in the caller's process or through the broker."""
