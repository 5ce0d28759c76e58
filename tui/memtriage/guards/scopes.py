"""Where a guard is installed: for oneself, for the team, or for all of one's projects."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import platformdirs

from memtriage.base.errors import Refusal
from memtriage.claude.hook_settings import (
    LOCAL_SETTINGS,
    PROJECT_VARIABLE,
    TEAM_SETTINGS,
    USER_SETTINGS,
)
from memtriage.claude.places import Places, path_key
from memtriage.guards.launch import ONE_FILE_NAME
from memtriage.guards.runner.paths import RULES_NAME, RUNNER_NAME

# The lines in git's exclude file that keep personal guards out of the repository.
EXCLUDED = ("# memtriage: personal guards", f"/{LOCAL_SETTINGS}")
_TEAM_FOLDER = ".claude/hooks"


class HookScope(StrEnum):
    PERSONAL = "personal"
    TEAM = "team"
    ALL = "all"


@dataclass(frozen=True)
class Site:
    scope: HookScope
    settings: Path
    folder: Path  # holds the runner and the rules
    folder_in_hook: str

    @property
    def runner(self) -> Path:
        return self.folder / RUNNER_NAME

    @property
    def one_file_runner(self) -> Path:
        return self.folder / ONE_FILE_NAME

    @property
    def rules(self) -> Path:
        return self.folder / RULES_NAME


def sites(places: Places) -> list[Site]:
    data = (places.data or platformdirs.user_data_path("memtriage", False)) / "guards"
    found = [Site(HookScope.ALL, places.config / USER_SETTINGS, data / "all", str(data / "all"))]
    if places.project and (root := places.main_checkout):
        # An absolute path, as CLAUDE_PROJECT_DIR is the start folder, not the checkout.
        own = data / path_key(root)
        found[:0] = [
            Site(HookScope.PERSONAL, root / LOCAL_SETTINGS, own, str(own)),
            Site(
                HookScope.TEAM,
                places.project / TEAM_SETTINGS,
                places.project / _TEAM_FOLDER,
                f"{PROJECT_VARIABLE}/{_TEAM_FOLDER}",
            ),
        ]
    # In the home folder the team's settings file is the user's own, which has one hook of ours.
    return [s for s in found if s.scope is HookScope.ALL or s.settings != found[-1].settings]


def site_for(places: Places, scope: HookScope) -> Site:
    site = next((site for site in sites(places) if site.scope is scope), None)
    if not site:
        raise Refusal(f"A {scope} guard needs a project. Start memtriage in one.")
    if cause := replace(places, project=places.main_checkout).escape_of(site.settings):
        raise Refusal(f"{site.settings} cannot be written: {cause}.")
    if site.runner.is_symlink():
        raise Refusal(f"{site.runner} cannot be written: it is a link to another folder.")
    return site
