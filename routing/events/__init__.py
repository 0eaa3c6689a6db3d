"""The record of every change, written in that change's transaction."""
