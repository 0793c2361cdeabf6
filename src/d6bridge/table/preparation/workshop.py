"""The gamemaster's preparation: changes to the fleet library, and building scenarios in it."""

from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.errors import Forbidden, Unreadable
from d6bridge.formats import toml
from d6bridge.formats.campaign_file import checked_campaign
from d6bridge.formats.catalog import Catalog
from d6bridge.formats.kinds import KINDS, Entry, kind_of
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.library import Library
from d6bridge.table.preparation import builder, jobs, lineup

_BLANK: dict[str, Entry] = {
    "ship": Sheet("New ship", hull=Code(4), space=6),
    "rules": RuleSet("Our rules"),
    "character": Character(
        "New character", dict.fromkeys(("knowledge", "mechanical", "perception", "technical"), Code(3))
    ),
}


class Done(NamedTuple):
    """The entries that a job made or changed. The last is the one to show next."""

    kind: str
    names: list[str]
    notice: str = ""


class Workshop:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.catalog = Catalog(library)

    def do(self, job: jobs.Job) -> Done:
        match job:
            case jobs.Save():
                return self._save(job)
            case jobs.Update():
                return self._update(job)
            case jobs.Revert():
                change = self.library.last_change(KINDS[job.kind], job.name)
                return Done(job.kind, [self.library.revert(KINDS[job.kind], job.name)], f"Undone: {change}.")
            case jobs.Copy():
                entry = self.catalog.find(KINDS[job.kind], job.name)
                return self._add_new(replace(entry, name=f"{entry.name[: MAX_NAME - 5]} copy"))
            case jobs.Delete():
                self.library.delete(KINDS[job.kind], job.name)
                return Done(job.kind, [])
            case jobs.Undelete():
                deleted, name = self.library.last_deleted(), self.library.undelete()
                moved = deleted and deleted[1] != name and f"There is another {deleted[1]} now, so this one is {name}."
                return Done("", [], moved or "")
            case jobs.NewEntry(kind="party"):
                first = (self.library.names(Character) or self.catalog.names(Character))[0]
                return self._add_new(Party(name="New party", people=(first,)))
            case jobs.NewEntry():
                return self._add_new(_BLANK[job.kind])
            case jobs.UseRules():
                self.library.make_default(rules := self.catalog.find(RuleSet, job.name))
                return Done(
                    "rules", [rules.name], f"New battles are played by {rules.name}, unless they name other rules."
                )
            case jobs.NewScenario():
                return self._add_new(Scenario(name="New battle"))
        before = self.catalog.find(Scenario, job.scenario)
        after, change = builder.rebuilt(before, job, self.catalog)
        if not self.catalog.flaw(before) and (flaw := self.catalog.flaw(after)):  # a broken one is mended in steps
            raise Unreadable(flaw)
        self.library.update(before.name, after, change)
        return Done(
            "scenario",
            [after.name],
            f"Removed {job.unit}. Undo brings it back." if isinstance(job, jobs.RemoveUnit) else "",
        )

    def _require_all_named(self, kind: type[Entry], name: str) -> None:
        """A scenario that names what is not there can be mended in the builder. A party or a campaign cannot."""
        if kind is Party:
            self.catalog.find(Party, name)
        elif kind is Campaign:
            checked_campaign(self.catalog.find(Campaign, name), self.catalog)

    def _add_new(self, entry: Entry) -> Done:
        entry = replace(entry, name=self.library.free_name(type(entry), entry.name))
        return Done(kind_of(type(entry)), self.library.add([entry]).names)

    def _update(self, job: jobs.Update) -> Done:
        entry = _entry(job.entry)
        kind = type(entry)
        if job.was:
            was, stored = toml.convert(job.was, kind), self.catalog.get(kind, job.name)
            if was != stored and (stored is None or was != self.catalog.exported(kind, job.name)):
                raise Forbidden(f"{job.name} was changed elsewhere after you opened it. Reload, and edit it again.")
        # A default that was never chosen must follow a rename too.
        if kind is RuleSet and job.name.casefold() == self.catalog.default_rules.casefold():
            self.library.make_default(self.catalog.find(RuleSet, job.name))
        self.library.update(job.name, entry)
        self.catalog.find(kind, entry.name)  # a party must name only characters who exist
        return Done(job.entry.kind, [entry.name])

    def _save(self, job: jobs.Save) -> Done:
        entries = [_entry(written) for written in job.entries]
        replacing = {place for place, written in enumerate(job.entries) if written.replace}
        names, notice = self.library.add(entries, replacing)
        saved = list(zip(entries, names, strict=True))
        for entry, name in saved:
            self._require_all_named(type(entry), name)
        people = tuple(dict.fromkeys(name for entry, name in saved if isinstance(entry, Character)))
        if job.party and people:
            party = self.library.add([Party(name=job.party, people=people)])
            names, notice = names + party.names, f"{notice} {party.notice}".strip()
        sheets = [replace(entry, name=name) for entry, name in saved if isinstance(entry, Sheet) and entry.hull]
        if not (job.battle and sheets):
            return Done("", names, notice)
        crew = [self.catalog.find(Character, name) for name in people]
        battle = lineup.first_battle(sheets, crew, names[-1] if job.party and people else None)
        return self._add_new(battle)._replace(notice=notice)


def _entry(written: jobs.Written) -> Entry:
    try:
        return toml.convert(written.data, KINDS[written.kind])
    except Unreadable as error:
        raise Unreadable(f"{str(written.data.get('name') or 'This entry')[:MAX_NAME]}: {error}") from None
