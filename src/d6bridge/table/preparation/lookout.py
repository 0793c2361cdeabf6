"""Trying out the scenario that is open in the builder, without being asked."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread

from d6bridge.advice.forewarnings import Forewarning, forewarning
from d6bridge.errors import D6Error, Forbidden
from d6bridge.formats import toml
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.store.library import Library
from d6bridge.table.preparation.workshop import Done

MOST_SCENARIOS = 8  # for a builder in each of several tabs


class Lookout:
    """It keeps what it found for the latest version of each scenario, and drops its work on any other."""

    def __init__(self) -> None:
        self._latest: dict[str, Scenario] = {}
        self._found: dict[str, tuple[Scenario, Forewarning | None]] = {}
        self._one_at_a_time = Lock()

    def warning_for(self, scenario: Scenario) -> Forewarning | None:
        tried, warning = self._found.get(scenario.name, (None, None))
        return warning if tried == scenario else None

    def look_at(self, scenario: Scenario, on_warning: Callable[[], object]) -> None:
        if self._latest.get(scenario.name) != scenario:
            others = [each for each in self._latest.items() if each[0] != scenario.name][1 - MOST_SCENARIOS :]
            self._latest = dict(others) | {scenario.name: scenario}
            Thread(target=self._try_out, args=(scenario, on_warning), daemon=True).start()

    def _try_out(self, scenario: Scenario, on_warning: Callable[[], object]) -> None:
        def is_wanted() -> bool:
            return self._latest.get(scenario.name) is scenario

        with self._one_at_a_time, suppress(D6Error):  # the builder itself says why a scenario cannot start
            warning = forewarning(scenario, is_wanted)
            if is_wanted():
                kept = {name: found for name, found in self._found.items() if name in self._latest}
                self._found = kept | {scenario.name: (scenario, warning)}
                on_warning()


def take_remedy(lookout: Lookout, library: Library, name: str) -> Done:
    catalog = Catalog(library)
    warning = lookout.warning_for(catalog.scenario(name))
    if not (warning and warning.remedy):
        raise Forbidden("The scenario has changed since that was suggested. Look again.")
    changed = toml.within_limits(warning.remedy.apply(catalog.find(Scenario, name)))
    library.update(name, changed, "Make the suggested change")
    return Done("scenario", [changed.name], f"Saved with {warning.remedy.title}. Undo takes that back.")
