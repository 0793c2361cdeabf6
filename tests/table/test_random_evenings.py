"""Evenings of random commands to a battle, a bridge by itself, a campaign and the library, which lose nobody's work.

Undo gives back what was there, every export imports to the same thing, credits and points add up, no page fails or
tells a secret, and every order is accounted for.
"""

import os
import random
import tomllib
from collections import Counter
from contextlib import closing

import pytest
from msgspec import ValidationError

from d6bridge.errors import D6Error
from d6bridge.formats.kinds import KINDS
from d6bridge.rules.actions import Declare
from d6bridge.rules.campaign.repairs import price_of
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.table.combined.task import parties_in
from d6bridge.table.drafts.drafting import draft_of, seat_for
from d6bridge.table.lone_bridge.dispatch import notes_of
from d6bridge.table.table import Table
from tests.table import random_commands as pick
from tests.table.campaign.voyage import ROAD
from tests.table.rig import GAMEMASTER_PAGES, PUBLIC_PAGES, Rig, convoy

SEEDS = int(os.environ.get("D6BRIDGE_TEST_SEEDS", 1))  # raise it for a longer search
BATTLES = [
    ("Convoy", "Full game"),
    ("Convoy", "Lean game"),
    ("Blockade run", "Revised edition"),
    ("Prize crew", "Full game"),
    ("Rust and luck", "Full game"),
    ("Torpedo run", "Revised edition"),
]
RULINGS = {
    "set_damage",
    "place",
    "disable",
    "hide",
    "reinforce",
    "set_objectives",
    "modify",
    "add_effect",
    "withdraw",
    "proceed",
}
JSON = {"Content-Type": "application/json"}
NOT_CHANGES = {"begin_repair", "roll_repair", "push_repair", "close_repair", "undo_campaign", "start_campaign_battle"}


class Evening:
    def __init__(self, rig, seed):
        self.rig, self.gm, self.table, self.rng = rig, rig.gm, rig.table, random.Random(seed)
        self.players = [rig.player(name) for name in ("Ada", "Bo", "Cy")]
        self.accepted = Counter()

    @property
    def campaign(self):
        return self.table.campaigns.shown

    def take_seats(self):
        self.gm.do("set_captain", captain="book")
        for player in self.players[:2]:
            roles = [(crew["ship"], role["stations"]) for crew in player.view()["crews"] for role in crew["roles"]]
            if roles := [role for role in roles if role[1]][:5]:
                ship, stations = self.rng.choice(roles)
                self.attempt(player, "sit", {"ship": ship, "stations": stations})

    def attempt(self, person, kind, fields):
        """A command that is refused changes nothing."""
        rig = self.rig
        version, game = rig.version, rig.game
        try:
            person.do(kind, **fields)
        except (D6Error, ValidationError):
            assert rig.version == version, "A chore was refused"
            assert rig.game is game
            return False
        self.accepted[kind] += 1
        return True

    def in_the_battle(self):
        rig, person = self.rig, self.rng.choice([self.gm, self.gm, *self.players])
        kind, fields = pick.battle_command(self.rng, rig, person)
        before, purse = rig.game, self.purse()
        if not self.attempt(person, kind, fields):
            return
        after = rig.game
        if after.journal is before.journal and kind not in ("undo", "redo", "take_back"):
            assert_accounted_for(before, after, with_held=kind != "ready")  # a Ready can bring other orders
            if kind in RULINGS and after.position > before.position and after.seating.posts == before.seating.posts:
                self.undo_and_redo(before, after)
        if kind in RULINGS:
            assert self.purse() == purse
        self.look(self.rng.choice([person, *self.players, rig.watcher]))

    def undo_and_redo(self, before, after):
        self.gm.do("undo", step=before.position + 1)
        assert (self.rig.battle, chosen(self.rig.game)) == (before.battle, chosen(before))
        if before.position and self.rng.random() < 0.2:
            self.gm.do("undo", step=max(1, before.position - self.rng.randint(0, 40)))
        while self.rig.game.position < after.position:
            self.gm.do("redo")
        assert (self.rig.battle, self.rig.game.paused) == (after.battle, after.paused)
        assert chosen(self.rig.game) == chosen(after)

    def in_the_campaign(self):
        kind, fields = pick.campaign_command(self.rng, self.rig, before := self.campaign)
        purse = self.purse()
        if not self.attempt(self.gm, kind, fields):
            assert self.campaign == before
            return
        self.assert_adds_up(kind, fields, before, purse)
        if kind == "start_campaign_battle":
            self.take_seats()
        if kind not in NOT_CHANGES and (after := self.campaign) != before:
            self.gm.do("undo_campaign", campaign=after.name)
            assert self.campaign == before
            self.gm.do(kind, **fields)
            assert self.campaign == after
        self.read(self.rng.choice(self.players), "/campaign")

    def in_the_library(self):
        kind, fields = pick.library_job(self.rng, self.rig, self.campaign)
        before, (credits, points) = self.library(), self.purse()
        answer = self.gm.try_job(kind, **fields)
        assert answer.status_code < 500
        if not answer.is_success:
            assert self.library() == before
            return
        self.accepted[kind] += 1
        assert (self.purse()[0], sorted(self.purse()[1].values())) == (credits, sorted(points.values()))
        self.read(self.gm, answer.json()["page"])
        self.read(self.gm, "/gm/campaign")
        if kind == "update" and (after := self.library()) != before:
            self.gm.job("revert", kind=fields["entry"]["kind"], name=answer.json()["names"][-1])
            assert self.library() == before
            self.gm.job(kind, **fields)
            assert self.library() == after

    def on_the_bridge(self):
        """A bridge by itself, whose every order and roll is a step to undo."""
        rig, person = self.rig, self.rng.choice([self.gm, *self.players])
        if not rig.battle.bridges:
            return self.open_a_bridge()
        before, purse = rig.game, self.purse()
        if not self.attempt(person, *pick.bridge_command(self.rng, rig, person)):
            return None
        after = rig.game
        if after.journal is before.journal and before.length == before.position < after.position:
            self.undo_and_redo(before, after)
        assert self.purse() == purse
        return self.look(self.rng.choice([person, *self.players, rig.watcher]))

    def open_a_bridge(self):
        """With the campaign's own people and class, as the library now has them."""
        party = self.rng.choice(parties_in(self.table.catalog))
        sheet = self.rng.choice([None, *(ship.sheet for ship in self.campaign.ship)])
        fields = {"name": "Lantern", "party": party, "sheet": sheet, "seed": pick.BATTLE_SEED}
        if self.attempt(self.gm, "start_bridge", fields):
            for player, stations in zip(self.players, (["captain", "pilot"], ["gunnery", "engineering"]), strict=False):
                self.attempt(player, "sit", {"ship": "Lantern", "stations": stations})

    def in_the_scene(self):
        person = self.rng.choice([self.gm, *self.players])
        if self.attempt(person, *pick.scene_command(self.rng, self.rig, person)):
            self.read(person, "/gm/team" if person is self.gm else "/team")

    def library(self):
        catalog = self.table.catalog
        return {(kind, name): catalog.get(cls, name) for kind, cls in KINDS.items() for name in catalog.names(cls)}

    def purse(self):
        if not (campaign := self.campaign):
            return None
        return campaign.credits, {each.name: each.character_points for each in self.table.campaigns.people(campaign)}

    def assert_adds_up(self, kind, fields, before, purse):
        (credits, points), (now, has) = purse, self.purse()
        if kind in ("undo_campaign", "roll_repair", "push_repair"):
            assert kind == "undo_campaign" or sum(has.values()) - sum(points.values()) == -(kind == "push_repair")
            return
        gain, change = fields.get("credits", 0) + fields.get("price", 0), Counter()
        if fields.get("buy"):
            gain -= price_of(self.table.catalog.find(Sheet, fields["class"]))
        if kind == "award":
            change = Counter(
                {name: fields.get("character_points", 0) for name in points if fields.get("to") in (None, name)}
            )
        if kind == "improve":
            assert has[fields["character"]] < points.pop(fields["character"])
        if kind == "record_battle":
            episode, ends = before.planned(before.sortie.scenario), (self.rig.game.journal.opening, self.rig.battle)
            gain = episode.reward if episode and self.rig.battle.winner == before.sortie.side else 0
            had, left = (sum(p.character_points for s in end.ships.values() for p in s.aboard.values()) for end in ends)
            assert now == credits + gain and 0 <= sum(points.values()) - sum(has.values()) <= had - left
            return
        assert now == credits + gain
        assert all(has[name] == max(0, points[name] + change[name]) for name in points.keys() & has.keys())

    def read(self, person, path):
        answer = person.get(path)
        assert answer.status_code < 400, (path, answer.text[-400:])

    def look(self, person):
        """What is drawn for someone holds no secret."""
        hub, game = self.rig.app.state.hub, self.rig.game
        shown = to_json(hub.views.everything(person.actor)).decode() + "".join(hub.regions.play(person.actor).values())
        if person is self.rig.watcher:
            shown += "".join(hub.regions.tv().values())
        if person is self.gm:
            return
        side, scenario = game.side_of(person.actor.id), game.journal.scenario
        unknown = [u.name for u in game.battle.units() if (u.hidden or u.status == "absent") and u.side != side]
        told = " ".join([scenario.briefing, *(tip.text for tip in scenario.tip), *self.seen_before(unknown)])
        secrets = [name for name in unknown if name not in told] + [str(game.battle.seed), scenario.notes[:40]]
        assert not [shown[max(0, at - 150) : at + 50] for each in secrets if each and (at := shown.find(each)) >= 0]

    def seen_before(self, names):
        """A ship that the gamemaster has hidden was in sight until then."""
        rulings = (event for event in self.rig.events() if event.kind == "override") if names else ()
        ships = [self.rig.battle.ships[event.about[0]] for event in rulings if hasattr(event.fact.ruling, "hidden")]
        return [name for ship in ships for name in (ship.name, *ship.squadrons)]

    def finish_battle(self):
        for step in range(200):
            if self.rig.battle.phase == "over":
                return
            before = self.rig.game
            self.gm.do("end" if step > 8 and not before.battle.pending else "proceed")
            assert_accounted_for(before, self.rig.game)
        raise AssertionError("The battle never ends")

    def assert_all_is_kept(self, elsewhere):
        """On the pages, after a restart, and on another computer."""
        rig, game = self.rig, self.rig.game
        for person, pages in ((self.gm, GAMEMASTER_PAGES), (self.players[0], PUBLIC_PAGES)):
            for path in pages:
                self.read(person, path)
        for turn in range(1, game.battle.turn):
            self.read(self.players[0], f"/playback?turn={turn}")
        reopened = Table(self.table.database).game
        assert (reopened.battle, reopened.seating, reopened.drafts) == (game.battle, game.seating, game.drafts)
        with closing(Rig(elsewhere / "battle")) as other:
            assert other.upload(self.gm.get("/gm/battle.json").content).is_success
            assert (other.battle, other.game.drafts, other.events()) == (game.battle, game.drafts, rig.events())
        own = [(kind, name) for kind, cls in KINDS.items() for name in self.table.library.names(cls)]
        for number, (kind, name) in enumerate(own):
            text = self.gm.get("/gm/export", kind=kind, name=name).raise_for_status().text
            with closing(Rig(elsewhere / str(number))) as other:
                assert_imports_the_same(other, kind, text)


def assert_imports_the_same(rig, kind, text):
    """Into a new library. Only an edited bundled entry that comes by itself may take another name, and says so."""
    if kind == "campaign":
        answer = rig.http.post("/api/gm/campaigns", content=text, headers=rig.gm.headers | JSON)
    else:
        [item] = rig.gm.post("/api/gm/read", text=text).json()
        answer = rig.gm.try_job("save", entries=[{"kind": kind, "data": item["data"], "replace": True}])
    assert answer.is_success, answer.text
    again = rig.gm.get("/gm/export", kind=kind, name=answer.json()["names"][-1]).text
    sent, again = tomllib.loads(text), tomllib.loads(again)
    for sortie in (sent.get("sortie", {}), again.get("sortie", {})):
        sortie.pop("cast", None)  # which importing adds, to know who is who in a packed battle
    if kind in ("ship", "scenario", "rules") and f"so this one is {again['name']}." in answer.json()["notice"]:
        again["name"] = sent["name"]
    assert again == sent


def chosen(game):
    """All that the players have chosen, on the ships whose orders are open."""
    found = {}
    if game.battle.bridges:  # whose orders are in the battle
        return {ship: (set(notes_of(game, ship).ready), notes_of(game, ship).asks) for ship in game.battle.bridges}
    for ship in filter(game.is_drafting, game.crewed_ships):
        draft, seats, own = draft_of(game, ship), game.crew(ship), game.battle.ships[ship]
        plan = draft.plan
        found[ship] = (
            Counter(order for order in (*plan.orders, *draft.held) if order.by in seats),
            {team for team in (*plan.teams, *draft.held_teams) if seat_for(own, team.station) in seats},
            "pilot" in seats and (plan.turn, plan.speed),
            "gunnery" in seats and "gunnery" in draft.decided and (draft.held_target or plan.target, draft.shots),
            draft.asks,
            set(draft.ready),
        )
    return found


def assert_accounted_for(before, after, with_held=True):
    """If a turn has just ended, each order that a player gave in it has a line at the station that gave it."""
    turn = before.battle.turn
    if before.battle.phase == "over" or (after.battle.turn == turn and after.battle.phase != "over"):
        return
    events = [event for _, step in after.journal.events(1, after.position, turn) for event in step]
    assert not [event for event in events if "it had no effect" in event.text]
    declared = {each.ship: each.plan for each in after.journal.next_actions(0, turn) if isinstance(each, Declare)}
    for ship, plan in declared.items():
        held = (
            before.drafts[ship].held if with_held and ship in before.drafts and before.drafts[ship].turn == turn else ()
        )
        seats = before.crew(ship).keys() & after.crew(ship).keys()
        if seats and before.battle.ships[ship].declared:  # someone may have sat down since
            seats &= set(before.drafts[ship].sent_by)
        for order in (order for order in (*plan.orders, *held) if order.by in seats):
            facts = [event.fact for event in events if event.station == order.by and ship in event.about]
            tells = ORDER_RULES[order.do].tells or (lambda *_: False)
            assert any(getattr(fact, "order", None) == order or tells(fact, order) for fact in facts), (
                order,
                order in held,
                before.drafts.get(ship),
                [*map(str, facts)],
            )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize(("scenario", "rules"), BATTLES)
def test_an_evening_of_battle(rig, tmp_path, scenario, rules, seed):
    rig.gm.job("use_rules", name=rules)
    rig.gm.save("scenario", convoy())
    evening = Evening(rig.start(scenario, pick.BATTLE_SEED + seed), f"{scenario} {rules} {seed}")
    evening.take_seats()
    for _ in range(80):
        evening.in_the_battle()
        if rig.battle.phase == "over":
            evening.attempt(rig.gm, "play_on", {})
    evening.finish_battle()
    evening.assert_all_is_kept(tmp_path)
    assert evening.accepted.total() > 20


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2 * SEEDS))
def test_an_evening_of_a_campaign(rig, tmp_path, seed):
    evening = Evening(rig, seed)
    rig.gm.do("start_campaign_battle", campaign=ROAD, seed=pick.BATTLE_SEED)
    evening.take_seats()
    moves = [evening.in_the_battle] * 3 + [evening.in_the_campaign] * 4 + [evening.in_the_library] * 2
    for step in range(1, 121):
        evening.rng.choice([*moves, evening.in_the_scene])()
        if step % 40 == 20:
            evening.finish_battle()
    evening.assert_all_is_kept(tmp_path)
    assert len(evening.accepted) > 15


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_an_evening_that_leaves_a_campaigns_battle_for_a_bridge_by_itself(rig, tmp_path, seed):
    evening = Evening(rig, f"bridge {seed}")
    rig.gm.do("start_campaign_battle", campaign=ROAD, seed=pick.BATTLE_SEED)
    evening.take_seats()
    for _ in range(10):
        evening.in_the_battle()
    left = rig.game
    others = [evening.in_the_campaign, evening.in_the_library, evening.in_the_scene]
    for _ in range(110):
        evening.rng.choice([evening.on_the_bridge] * 7 + others)()
    evening.assert_all_is_kept(tmp_path)
    assert rig.battle.bridges and len(evening.accepted) > 15
    rig.gm.do("resume", battle=left.journal.id)
    assert (rig.battle, chosen(rig.game)) == (left.battle, chosen(left))
