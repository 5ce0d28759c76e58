"""What a user wants done, as plain data. `changes.planner` turns each intent into a Plan."""
# ruff: noqa: F403

from memtriage.intents.bank import *
from memtriage.intents.base import *
from memtriage.intents.entries import *
from memtriage.intents.guards import *
from memtriage.intents.instructions import *
from memtriage.intents.review import *
from memtriage.intents.wording import *
from memtriage.intents.work import *
