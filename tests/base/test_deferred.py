"""Patterns that are compiled on first use."""

import re

import pytest

from memtriage.base.deferred import deferred_pattern


def test_a_deferred_pattern_matches_with_its_flags():
    pattern = deferred_pattern("tab(s?)", re.IGNORECASE)
    assert pattern.findall("Tabs, or one TAB") == ["s", ""]
    assert pattern.sub("spaces", "Use Tabs.") == "Use spaces."


def test_a_deferred_pattern_is_not_compiled_before_it_is_used():
    pattern = deferred_pattern("(")
    with pytest.raises(re.error):
        pattern.search("")
