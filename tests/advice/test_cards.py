"""What a card says, against what taking it does."""

import re
from collections import Counter

import pytest
from msgspec.structs import replace

from d6bridge import Declare, Order, Plan, fight, load_scenario, start
from d6bridge.advice.advisor import Planner, advise
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.cards import best_first
from d6bridge.advice.plays.coach import Coach
from d6bridge.advice.plays.officers import chosen_play
from d6bridge.advice.plays.play import LONG_SHOT, Harm, Play
from d6bridge.rules.crews.standing_orders import with_standing_orders
from d6bridge.rules.departments.registry import wording
from d6bridge.rules.legality import problems
from d6bridge.rules.stations import STATIONS
from tests.support import CANNON, GUN, Turn, duel, flights, plan, quiet, ship

ROLES = (("captain", "comms"), ("pilot", "sensors"), ("gunnery", "wing"), ("shields", "engineering"))
FOUR = {station: role[0] for role in ROLES for station in role}
ONE = dict.fromkeys(STATIONS, "Ada")


def turns(scenario, seed, wanted):
    """What the first ship knows when its orders are due."""
    battle = start(load_scenario(scenario), seed)
    name = next(iter(battle.ships))
    for step in fight(battle):
        if isinstance(step.action, Declare) and step.action.ship == name and battle.turn in wanted:
            yield from [(with_assumed_orders(battle, battle.ships[name].side), name)] * (battle.phase == "declare")
        if (battle := step.battle).turn > max(wanted):
            return


def taking_first_cards(known, name, players):
    """The plan that comes of it, and the cards that each station saw."""
    planner, seen = Planner(known, name, players), {}
    draft = planner.complete(Plan(with_standing_orders(planner.ship.crew)), players, (), players)
    for station in (station for station in STATIONS if station in players):
        draft = replace(draft, shots={})
        seen[station] = Coach(known, name, draft, players, decided=list(seen), planner=planner).plays(station)
        draft = planner.complete(seen[station][0].applied(draft, station), players, (), players)
    return draft, seen


def best_plan(known, name):
    """Of those that leave the standing orders with the captain."""
    return Planner(known, name, ONE).complete(Plan(), (), (), (), with_standing_orders(known.ships[name].crew))


@pytest.fixture(scope="module")
def screens():
    scenes = (*turns("ambush", 3, (1, 2, 3)), *turns("duel", 1, (2, 5)))
    return [(known, name, *taking_first_cards(known, name, ONE)) for known, name in scenes]


@pytest.mark.slow
def test_first_cards_add_up_to_the_best_captains_plan(screens):
    for known, name, taken, _ in screens:
        best = best_plan(known, name)
        differing = (Counter(taken.orders) - Counter(best.orders)) + (Counter(best.orders) - Counter(taken.orders))
        assert {order.do for order in differing} <= {"brace"}  # whose exact figures may overrule the estimate
        assert (taken.turn, taken.speed, taken.target) == (best.turn, best.speed, best.target)
        assert problems(known, known.ships[name], taken) == []


@pytest.mark.slow
def test_an_automatic_first_officer_is_left_two_standing_orders_and_backs_them():
    for known, name in turns("duel", 1, (2, 3)):
        taken, seen = taking_first_cards(known, name, FOUR)
        given = {order for order in taken.orders if order.to}
        assert given == set(seen["captain"][0].backing)
        assert {(o.do, o.to) for o in given if o.by == "first_officer"} >= {
            ("command", "pilot"),
            ("command", "gunnery"),
        }


@pytest.mark.slow
def test_the_pilot_and_the_gunner_read_the_same_damage(screens):
    for known, name, taken, seen in screens:
        forecast, pilot, gunner = Forecast(known, name, taken), seen["pilot"][0], seen["gunnery"][0]
        assert pilot.dealt == gunner.dealt
        assert gunner.dealt.mean == pytest.approx(forecast.dealt_by_ship)
        assert gunner.dealt.kill == pytest.approx(
            forecast.results(forecast.own_volleys)[gunner.dealt.what, "hull"].destroy
        )
        best = best_plan(known, name)
        [assumed] = [card for card in seen["shields"] if set(card.orders) <= set(best.orders)]
        assert pilot.suffered == assumed.suffered
        assert seen["shields"][0].suffered.mean >= forecast.taken


@pytest.mark.slow
def test_no_card_repeats_another_or_is_a_long_shot(screens):
    for *_, seen in screens:
        for first, *others in seen.values():
            cards = [first, *others]
            assert len({card.title for card in cards}) == len(cards)
            outcomes = {(frozenset(o for o in c.orders if o.do != "assist"), str(c.fields), c.gap) for c in cards}
            assert len(outcomes) == len(cards)
            assert all(card.chance is None or card.chance >= LONG_SHOT for card in others)


@pytest.mark.slow
def test_a_card_names_all_that_it_orders_and_its_chance_is_its_own(screens):
    for known, name, taken, seen in screens:
        for station in ("shields", "sensors", "comms", "engineering", "wing"):
            for card in seen[station]:
                said = f"{card.title}; {card.also}".lower()
                titles = {
                    o: wording(known, known.ships[name], o).title.lower() for o in card.orders if o.do != "assist"
                }
                assert all(title in said for title in titles.values())
        forecast, card = Forecast(known, name, taken), seen["shields"][0]
        [lead] = {o for o in card.orders if wording(known, known.ships[name], o).title == card.title.lower()}
        assert card.chance == forecast.chance_of(lead)
        for card in seen["gunnery"]:
            fired = Forecast(known, name, replace(card.applied(taken, "gunnery"), shots=taken.shots)).own_volleys
            targets = {volley.target.name for volley in fired}
            assert len(targets) < 2 or all(target in f"{card.title} {card.effect}" for target in targets)


def coach_of(battle, draft, players, **more):
    return Coach(with_assumed_orders(battle, "blue"), "Ash", draft, players, **more)


@pytest.mark.parametrize(("skill", "sides"), [("4D", [1, 2]), ("2D", [1])])
def test_a_long_shot_is_not_offered(skill, sides):
    battle = duel({"sheet": {"crew": {"shields": skill}}, "command": {"captain": "3D", "shields": "1D"}})
    cards = coach_of(battle, plan(), {"captain", "shields"}).plays("shields")
    assert [len(card.orders[0].arcs) for card in cards if card.orders] == sides


def test_the_shields_card_says_where_the_enemy_will_be_after_the_move():
    battle = duel(None, {"y": 14})
    [first, *_] = coach_of(battle, plan(turn=90), {"pilot", "shields"}).plays("shields")
    assert first.orders[0].arcs == ("left",)
    assert "Birch on our left" in first.effect


def test_the_captains_first_card_idles_no_player():
    players = {"captain": "Ada", "comms": "Bo", "sensors": "Cy", "pilot": "Cy"}
    battle = duel({"command": {"captain": "4D", "first_officer": "1D"}})
    [first, *_] = coach_of(battle, plan(), players, decided=()).plays("captain")
    assert {order.to for order in first.backing} == {"pilot", "gunnery", "shields", "comms"}


def test_a_jump_is_named_for_itself_and_shows_its_own_chance():
    objective = {"side": "blue", "goal": "escape", "ships": ["Ash"]}
    battle = duel({"sheet": {"hyperdrive": 1}}, scene={"objective": [objective]})
    battle.ships["Ash"].jump_plot = 32
    coach = coach_of(battle, plan(), {"pilot", "captain"})
    [first, *_] = coach.plays("pilot")
    forecast = Forecast(with_assumed_orders(battle, "blue"), "Ash", first.applied(plan(), "pilot"))
    assert first.title.startswith("Jump away")
    assert first.chance == pytest.approx(forecast.roll_of("astrogation").chance)


def test_advice_gives_the_forecasts_figures():
    battle = duel()
    for advice in advise(battle, "Ash"):
        forecast = Forecast(with_assumed_orders(battle, "blue"), "Ash", advice.plan)
        assert (advice.dealt, advice.taken) == (forecast.dealt, forecast.taken)
        assert advice.kill == (forecast.main.destroy if forecast.main else 0)


@pytest.mark.parametrize("order", [("Ash", "Elm"), ("Elm", "Ash")])
def test_an_assist_is_shown_on_the_battery_that_rolls_it_when_another_joins_an_ally(order):
    sheet = {"weapon": [CANNON | {"damage": "6D"}, CANNON | {"name": "Light", "damage": "3D"}]}
    battle = duel({"sheet": sheet}, {"sheet": {"hull": "30D"}}, ship("Elm", "blue", x=2))
    link, join = Order("comms", "link"), Order("gunnery", "coordinate_fire", battery=GUN, ally="Elm", ally_battery=GUN)
    ours = plan(link, Order("comms", "coordinate"), join, Order("gunnery", "assist", roll="to_hit"), also="comms")
    battle = Turn(
        battle, order=[*order, "Birch"], until="resolve", Ash=ours, Elm=plan(link, also="comms"), Birch=quiet()
    ).battle
    forecast = Forecast(battle, "Ash", ours)
    shown = [forecast.to_hit(volley).pool for volley in forecast.volleys]
    assert Counter(shown) == Counter(request.pool for request in Turn(battle).requests["To hit"])


def test_a_card_leads_if_its_figures_are_plainly_better_and_others_can_count_on_its_course():
    def shot(title, dealt, suffered, speed=4):
        harms = {"dealt": Harm("Birch", dealt, None, 0), "suffered": Harm("Ash", suffered, None, 0)}
        return Play(title=title, effect="", orders=(Order("pilot", "fire"),), fields={"speed": speed}, **harms)

    usual = shot("usual", 0.3, 0.1)
    assert best_first([usual, shot("riskier", 0.9, 0.2), shot("much the same", 0.32, 0.1)])[0] == usual
    assert best_first([usual, better := shot("better", 0.5, 0.1)]) == [better, usual]
    assert best_first([usual, faster := shot("faster", 0.5, 0.1, speed=8)])[0] == usual
    assert best_first([usual, faster], may_steer=True)[0] == faster


@pytest.mark.slow
def test_split_fire_has_a_roll_for_each_target_and_no_card_is_covered_by_the_first(screens):
    split = 0
    for known, name, taken, seen in screens:
        results = []
        for card in seen["gunnery"]:
            forecast = Planner(known, name, ONE).forecast(replace(card.applied(taken, "gunnery"), shots=taken.shots))
            results.append({aim: odds.mean for aim, odds in forecast.results(forecast.own_volleys).items()})
            if len(targets := {target for target, _ in results[-1]}) > 1 and not card.fields.get("teams"):
                split += 1
                assert card.chance is None and all(re.search(rf"at {each} \(\d+D", card.effect) for each in targets)
        halves = (other for other in results[1:] if other.keys() < results[0].keys())
        assert all(any(mean > results[0][aim] for aim, mean in half.items()) for half in halves)
    assert split


def test_a_captain_who_aims_at_a_prize_does_not_count_on_gunnery_to_order_the_scan():
    [(known, name)] = turns("Prize crew", 1, (1,))
    plan = Planner(known, name, ()).complete(Plan(), (), (), ())
    assert any(order.system for order in plan.orders) and any(order.do == "scan" for order in plan.orders)


def test_a_squadron_whose_target_is_gone_is_said_to_go_for_the_next():
    battle = duel({"squadron": flights("Wasps")}, {"y": 90}, ship("Cedar", "red", x=60))
    battle.ships["Cedar"].status = "destroyed"
    battle.squadrons["Wasps"].mission, battle.squadrons["Wasps"].mark = "harry", "Cedar"
    briefing = Briefing(Planner(with_assumed_orders(battle, "blue"), "Ash", {"wing"}), plan(also="wing"), (), (), ())
    assert "Wasps is to harry Birch" in chosen_play(briefing, "wing", ()).effect
