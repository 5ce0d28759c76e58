"""The former place of memtriage.secrets."""

from memtriage.secrets import *  # noqa: F403
