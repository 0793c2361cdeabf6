"""The fleet library: the gamemaster's own ships, characters, parties, scenarios and campaigns."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.formats.bundle import bundled_users, original
from d6bridge.formats.catalog import Catalog
from d6bridge.formats.kinds import KINDS, E, Entry, kind_of, kind_words
from d6bridge.formats.references import key_of, references, relinked
from d6bridge.formats.upkeep import adapted, rearmed, weapons_renamed
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.rule_set import FULL_GAME, RuleSet
from d6bridge.store.connection import Connection, Damaged, read_stored
from d6bridge.store.filing import Filing, candidate_names
from d6bridge.store.identities import Identities
from d6bridge.store.pictures import Pictures

MAX_REVISIONS = 50

_KEPT = "kind = ? AND key = ? AND deleted = 0 AND body IS NOT NULL"
_LATEST = "SELECT id, change, body, links FROM revisions WHERE record = ? ORDER BY id DESC LIMIT 1"


class Filed(NamedTuple):
    """The names under which entries were stored, and what to say of any that were not simply added."""

    names: list[str]
    notice: str


class Library:
    """Names are unique within a kind, whatever their case, and an entry is always read with today's names for others.

    A bundled entry is stored only once it has been edited. Edits and deletions can be undone.
    """

    def __init__(self, database: Connection) -> None:
        self._database = database
        self._identities = Identities(database)
        self.pictures = Pictures(database)
        self.changes = 0  # so that what is worked out from it can be kept until this differs

    def get(self, kind: type[E], name: str) -> E | None:
        for row in self._database.rows(f"SELECT name, body, links FROM library WHERE {_KEPT}", *_row(kind, name)):
            return self._read(kind, *row)
        return None

    def names(self, kind: type) -> list[str]:
        query = "SELECT name FROM library WHERE kind = ? AND deleted = 0 AND body IS NOT NULL ORDER BY key"
        return [name for (name,) in self._database.rows(query, kind_of(kind))]

    def has(self, kind: type, name: str) -> bool:
        return bool(self._database.rows(f"SELECT 1 FROM library WHERE {_KEPT}", *_row(kind, name)))

    @property
    def default_rules(self) -> str:
        """The rule set for whatever names none."""
        body = self._database.note("default rules")
        with suppress(Damaged):
            name, links = read_stored(body, tuple[str, str]) if body else (FULL_GAME, "")
            name = rename(RuleSet, name) if (rename := self._identities.renaming(links.encode())) else name
            return name if self.is_taken(RuleSet, name) else FULL_GAME
        return FULL_GAME

    def make_default(self, rules: RuleSet) -> None:
        links = self._identities.links([key_of(RuleSet, rules.name)])
        self._database.put_note("default rules", to_json((rules.name, links.decode())))

    def is_taken(self, kind: type, name: str) -> bool:
        return self.has(kind, name) or bool(original(kind, name))

    def free_name(self, kind: type, name: str) -> str:
        return next(candidate for candidate in candidate_names(name) if not self.is_taken(kind, candidate))

    def readable(self, kind: type[E], name: str) -> E | None:
        """The stored entry or else the bundled one, and none if it is damaged."""
        try:
            return self.get(kind, name) or original(kind, name)
        except Damaged:
            return None

    def users(self, kind: type[Entry], name: str) -> list[Entry]:
        """The entries that refer to this one, bundled ones included."""
        stored = (self.readable(KINDS[of], user) for of, user in self._identities.linking_to(kind, name))
        unedited = (user for user in bundled_users(kind, name) if not self.has(type(user), user.name))
        return [*(user for user in stored if user and key_of(kind, name) in references(user)), *unedited]

    def add(self, entries: Iterable[Entry], replacing: Container[int] = ()) -> Filed:
        """A taken name gets a number, unless the entry is one of those, by their place in the list, that are
        `replacing` the gamemaster's own."""
        order, filing = list(KINDS.values()), Filing(self)
        batch = sorted(enumerate(entries), key=lambda each: order.index(type(each[1])))
        with self._database.transaction():
            names = {place: filing.add(entry, place in replacing) for place, entry in batch}
        return Filed([names[place] for place in range(len(names))], filing.notice)

    def update(self, name: str, entry: Entry, change: str = "Edit", cause: int | None = None) -> None:
        """Replace the entry that has this name, if there is one, perhaps renaming it. `change` labels the undo.

        With a `cause`, this is undone along with that revision of another entry.
        """
        kind, before = type(entry), self.readable(type(entry), name)
        if entry.name.casefold() != name.casefold() and original(kind, entry.name):
            raise Forbidden(f"A bundled {kind_words(kind)} is named {entry.name!r}. Choose another name.")
        with self._database.transaction():
            entry = Filing(self).bare(entry, before)
            if entry != before:
                with self._keeping_users(before, entry, self._remember(before, change, cause) if before else None):
                    self._replace(name, entry)

    def last_change(self, kind: type, name: str) -> str | None:
        """What `revert` would undo."""
        return next((row[1] for row in self._database.rows(_LATEST, self._identities.find(kind, name))), None)

    def revert(self, kind: type[Entry], name: str) -> str:
        """Undo the last change to an entry, and return the name that it had."""
        with self._database.transaction():
            for revision, _, body, links in self._database.rows(_LATEST, self._identities.find(kind, name)):
                self._database.rows("DELETE FROM revisions WHERE id = ?", revision)
                self._bring_back_linked(links)
                before, entry = self.readable(kind, name), self._read(kind, name, body, links)
                if entry.name.casefold() != name.casefold() and self.is_in_use(kind, entry.name):
                    raise Forbidden(f"Another {kind_of(kind)} is called {entry.name} now. Rename or remove it first.")
                with self._keeping_users(before, entry):
                    self._replace(name, entry)
                    self._revert_what_followed(revision)
                return entry.name
        raise Forbidden(f"{name} has no change to undo.")

    def delete(self, kind: type[Entry], name: str) -> None:
        """Deleting an edited bundled entry brings back the original."""
        if not self.has(kind, name):
            raise Unreadable(unknown(kind_words(kind), name, self.names(kind)))
        rows, number = self._database.rows, self._identities.find(kind, name)
        latest = "(SELECT max(deleted) + 1 FROM library)"
        if bundled := original(kind, name):  # which keeps its identity, so the edits are set aside under another
            with self._database.transaction(), self._keeping_users(self.readable(kind, name), bundled):
                copy = f"SELECT NULL, kind, key, name, body, links, {latest} FROM library WHERE id = ?"
                [(edits,)] = rows(f"INSERT INTO library {copy} RETURNING id", number)
                self.put(bundled)
                history = rows("UPDATE revisions SET record = ? WHERE record = ? RETURNING id", edits, number)
                for (revision,) in sorted(history, reverse=True):
                    self._revert_what_followed(revision)
        elif key_of(kind, name) == key_of(RuleSet, self.default_rules):
            raise Forbidden(f"{name} is your default rule set. Choose another first.")
        elif users := self.users(kind, name):
            listed = ", ".join(f"the {kind_of(type(user))} {user.name}" for user in users[:5])
            more = f" and {len(users) - 5} more" if len(users) > 5 else ""
            raise Forbidden(f"{name} is used by {listed}{more}. Take it out of there first.")
        else:
            rows(f"UPDATE library SET deleted = {latest} WHERE id = ?", number)

    def last_deleted(self) -> tuple[str, str] | None:
        """The kind and name of what `undelete` would bring back."""
        found = self._database.rows("SELECT kind, name FROM library WHERE deleted > 0 ORDER BY deleted DESC LIMIT 1")
        return found[0] if found else None

    def undelete(self) -> str:
        for (number,) in self._database.rows("SELECT id FROM library WHERE deleted > 0 ORDER BY deleted DESC LIMIT 1"):
            with self._database.transaction():
                return self._bring_back(number)
        raise Forbidden("Nothing has been deleted.")

    def take_out_copies(self, kind: type[Entry], name: str) -> None:
        """Make records of the classes and characters that are stored inside an entry."""
        if entry := self.get(kind, name):
            self.put(Filing(self).bare(entry))

    def put(self, entry: Entry) -> None:
        """Write an entry as it is, over any of its name."""
        self.changes += 1
        stored = (None, None) if entry == original(type(entry), entry.name) else self._stored(entry)
        self._database.rows(
            "INSERT INTO library (kind, key, name, body, links) VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT (kind, key, deleted) DO UPDATE SET name = ?3, body = ?4, links = ?5",
            *_row(type(entry), entry.name),
            entry.name,
            *stored,
        )

    def is_in_use(self, kind: type[Entry], name: str) -> bool:
        """By one of the gamemaster's records, or by a bundled one that something of theirs has taken up."""
        users = self.users(kind, name) if original(kind, name) else []
        return self.has(kind, name) or any(self.has(type(user), user.name) for user in users)

    def _stored(self, entry: Entry) -> tuple[bytes, bytes]:
        return to_json(entry), self._identities.links(references(entry))

    def _read(self, kind: type[E], name: str, body: bytes, links: bytes) -> E:
        entry = read_stored(body, kind, f"The {kind_words(kind)} {name!r}")
        return relinked(entry, rename) if (rename := self._identities.renaming(links)) else entry

    def _remember(self, entry: Entry, change: str, cause: int | None) -> int:
        rows, (number, _) = self._database.rows, self._identities.of(type(entry), entry.name)
        query = "INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id"
        [(revision,)] = rows(query, number, change, *self._stored(entry), cause)
        oldest = f"SELECT id FROM revisions WHERE record = ? ORDER BY id DESC LIMIT -1 OFFSET {MAX_REVISIONS}"
        rows(f"DELETE FROM revisions WHERE id IN ({oldest})", number)
        return int(revision)

    def _replace(self, name: str, entry: Entry) -> None:
        kind, old = type(entry), key_of(type(entry), name)
        if key_of(kind, entry.name) == old:
            return self.put(entry)
        if self.has(kind, entry.name):
            raise Forbidden(f"The library already has a {kind_words(kind)} named {entry.name!r}. Choose another name.")
        users = self.users(kind, name)
        self._settle(self._identities.of(kind, name)[0], entry)
        for user in users:  # bundled entries keep their original classes, but a person is the same everywhere
            if kind is Character or self.has(type(user), user.name):
                self.put(relinked(user, lambda of, each: entry.name if key_of(of, each) == old else each))
        return None

    def _settle(self, number: int, entry: Entry) -> None:
        """Give a record a free name, and this body. What already used that name means this record from now on."""
        row, users = _row(type(entry), entry.name), self.users(type(entry), entry.name)
        self._database.rows("DELETE FROM library WHERE kind = ? AND key = ? AND deleted = 0", *row)
        self._database.rows("UPDATE library SET key = ?, deleted = 0 WHERE id = ?", row[1], number)
        for each in (entry, *users):
            self.put(each)

    def _bring_back(self, number: int) -> str:
        """A deleted entry returns with its history, and with whatever it needs that was deleted since."""
        rows = self._database.rows
        [(of, name, body, links)] = rows("SELECT kind, name, body, links FROM library WHERE id = ?", number)
        self._bring_back_linked(links)
        entry = Filing(self).bare(self._read(kind := KINDS[of], name, body, links))
        if (bundled := original(kind, name)) and not self.has(kind, name):
            rows("DELETE FROM library WHERE id = ?", number)
            rows("UPDATE revisions SET record = ? WHERE record = ?", self._identities.of(kind, name)[0], number)
            with self._keeping_users(bundled, entry):
                self.put(entry)
        else:
            self._settle(number, entry := replace(entry, name=(free := self.free_name(kind, name))))
            if free != name:
                self._rewrite(entry, lambda version: replace(version, name=free) if version.name == name else version)
        return entry.name

    def _bring_back_linked(self, links: bytes) -> None:
        while deleted := self._identities.deleted(links):
            self._bring_back(deleted[0])

    @contextmanager
    def _keeping_users(self, before: Entry | None, after: Entry, revision: int | None = None) -> Iterator[None]:
        """What uses an entry is kept in step with a change to it. A change that would break one is refused."""
        catalog, kind = Catalog(self), type(after)
        users = self.users(kind, before.name) if before else []
        sound = {key_of(type(user), user.name) for user in users if not catalog.flaw(user)}
        yield
        if not (before and users):
            return
        if weapons := weapons_renamed(before, after):
            for user in self.users(kind, after.name):
                self._rewrite(user, lambda version: rearmed(version, after.name, weapons))
        for user in self.users(kind, after.name):
            if key_of(type(user), user.name) in sound:
                self.update(user.name, user := adapted(user, before, after, catalog), f"Follow {after.name}", revision)
                if (flaw := catalog.flaw(user)) and self.has(type(user), user.name):
                    raise Forbidden(f"That would break the {kind_of(type(user))} {user.name}. {flaw}")

    def _rewrite(self, entry: Entry, change: Callable[[Entry], Entry]) -> None:
        """Say the same thing in other words, in an entry and in its history."""
        self.put(change(entry))
        history = "SELECT id, body, links FROM revisions WHERE record = ?"
        for revision, body, links in self._database.rows(history, self._identities.find(type(entry), entry.name)):
            with suppress(Damaged):
                version = self._read(type(entry), entry.name, body, links)
                if (changed := change(version)) != version:
                    query = "UPDATE revisions SET body = ?, links = ? WHERE id = ?"
                    self._database.rows(query, to_json(changed), self._identities.current(links), revision)

    def _revert_what_followed(self, revision: int) -> None:
        """Unless it has been changed again since."""
        query = """SELECT kind, name FROM library WHERE deleted = 0 AND id IN (
            SELECT record FROM revisions AS own
            WHERE cause = ? AND id = (SELECT max(id) FROM revisions WHERE record = own.record))"""
        for kind, name in self._database.rows(query, revision):
            self.revert(KINDS[kind], name)


def _row(kind: type, name: str) -> tuple[str, str]:
    return kind_of(kind), name.casefold()
