"""The production settings, with the baselines' URLs added."""

from config.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.baselines.urls"
