"""Workflow definitions: the language, its validation, and numbered versions."""
