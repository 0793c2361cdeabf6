import pytest

from d6bridge import Declare, Order, Plan, fight, load_scenario, start
from d6bridge.advice.advisor import best_plan, complete
from d6bridge.advice.captains.helm import where_in_our_slot
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.plays.coach import Coach
from d6bridge.rules.actions import Disable
from d6bridge.rules.geometry import moved
from d6bridge.rules.legality import problems
from d6bridge.rules.stations import ESSENTIAL, LEADERS, STATIONS
from tests.support import after, armed, battle_of, craft, duel, person


def coach_of(battle, name, plan=None, players=()):
    known = with_assumed_orders(battle, battle.ships[name].side)
    plan = plan or best_plan(battle, name)
    return Coach(known, name, plan, players), known, plan


@pytest.mark.slow
@pytest.mark.parametrize("station", STATIONS)
def test_plays_differ_and_an_automatic_crew_makes_each_a_legal_plan(station):
    battle, counts = start(load_scenario("ambush"), 3), []
    for step in fight(battle):
        if isinstance(step.action, Declare) and step.action.ship == "Lantern" and battle.turn < 5:
            known = with_assumed_orders(battle, "blue")
            draft = complete(known, "Lantern", Plan(), (), {station})
            plays = Coach(known, "Lantern", draft, {station}).plays(station)
            counts.append(len(plays))
            assert len({play.title for play in plays}) == len(plays)
            for play in plays:
                plan = complete(known, "Lantern", play.applied(draft, station), {station}, {station})
                assert problems(known, known.ships["Lantern"], plan) == []
                assert sorted(map(str, (o for o in plan.orders if o.by == station))) == sorted(map(str, play.orders))
                assert play.effect or play.price
        battle = step.battle
    assert max(counts) >= (1 if station in LEADERS else 2)


def test_a_captains_plays_all_pay_for_the_three_orders():
    coach, known, draft = coach_of(duel(), "Ash", players={"captain"})
    for play in coach.plays("captain"):
        plan = complete(known, "Ash", play.applied(draft, "captain"), {"captain"}, {"captain"})
        assert set(ESSENTIAL) <= {order.to for order in plan.orders if order.do == "command"}


def test_a_gunners_play_shows_the_forecasts_mean():
    coach, known, draft = coach_of(duel(), "Ash", Plan(target="Birch"), {"pilot", "gunnery"})
    play = coach.plays("gunnery")[0]
    plan = complete(known, "Ash", play.applied(draft, "gunnery"), {"pilot", "gunnery"}, {"pilot", "gunnery"})
    mean = Forecast(known, "Ash", plan).dealt_by_ship
    assert play.dealt.mean == pytest.approx(mean)
    assert any(f"{mean:.1f} damage on average" in line for line in play.details)


def test_an_officer_with_no_command_sees_what_one_would_allow():
    coach, *_ = coach_of(duel(), "Ash", Plan(target="Birch"))
    play = coach.plays("sensors")[0]
    assert play.orders[0].do == "scan"
    assert 0 < play.chance < 1
    assert [request.order for request in coach.requests("sensors")] == [Order("captain", "command", "sensors")]


def test_a_disabled_station_has_no_plays():
    assert coach_of(after(duel(), Disable("Ash", "pilot")), "Ash")[0].plays("pilot") == []


def test_an_automatic_captain_grants_a_boost_that_is_asked_for():
    boost = Order("captain", "boost", "comms")
    made = complete(with_assumed_orders(duel(), "blue"), "Ash", Plan(), {"comms"}, {"comms"}, (boost,))
    assert any(order.do == "boost" and order.to == "comms" for order in made.orders)


def test_a_pilot_whose_ship_must_escape_is_offered_the_plot():
    battle = start(load_scenario("Blockade run"), 1)
    coach, *_ = coach_of(battle, next(iter(battle.ships)), players={"pilot"})
    assert "plot_jump" in [order.do for order in coach.plays("pilot")[0].orders]


@pytest.mark.slow
def test_every_seat_of_a_small_craft_has_legal_plays_that_differ():
    battle = start(load_scenario("Rust and luck"), 1)
    craft = next(iter(battle.ships.values()))
    for seat in craft.cockpit.stations:
        seats = set(craft.cockpit.seats_of(craft.cockpit.person(seat)))
        coach, known, draft = coach_of(battle, craft.name, players=seats)
        plays = coach.plays(seat)
        assert len({play.title for play in plays}) == len(plays) >= 1
        for play in plays:
            others = tuple(order for order in draft.orders if order.by not in seats)
            assert problems(known, craft, play.applied(Plan(others, target=draft.target), seat)) == []


@pytest.mark.parametrize(("skill", "offered"), [("7D", True), ("3D", False)])
def test_a_team_is_offered_when_it_beats_the_crew(skill, offered):
    people = [person("Oda", repair=skill, command="4D"), person("Wick", repair="3D")]
    battle = duel({"officers": {"engineering": "Oda"}, "aboard": ["Wick"], "damage": {"hull": 2}}, people=people)
    plays = coach_of(battle, "Ash", players={"engineering"})[0].plays("engineering")
    assert any(play.fields.get("teams") for play in plays) == offered


def forecast_of(*orders):
    battle = start(load_scenario("ambush"), 3)
    known = with_assumed_orders(battle, "blue")
    commands = tuple(Order("captain", "command", by) for by in dict.fromkeys(order.by for order in orders))
    return Forecast(known, "Lantern", Plan(commands + orders))


@pytest.mark.parametrize("mode", [None, "quick"])
def test_each_of_two_scans_has_the_chance_of_its_own_roll(mode):
    scans = Order("sensors", "scan", target="Cinder", mode=mode), Order("sensors", "scan", target="Thornback")
    forecast = forecast_of(*scans, Order("sensors", "assist", roll="scan"))
    rolls = sorted((roll for roll in forecast.rolls if roll.station == "sensors"), key=lambda roll: roll.needed)
    first, second = (roll.chance for roll in rolls)
    assert [forecast.chance_of(scan) for scan in scans] == [first, second]
    assert first > second


def test_two_tries_have_the_chance_that_either_works():
    decipher = Order("comms", "decipher", target="Cinder")
    once, twice = (forecast_of(*[decipher] * tries).chance_of(decipher) for tries in (1, 2))
    assert twice == pytest.approx(1 - (1 - once) ** 2)


@pytest.mark.slow
def test_every_seat_of_an_unhurt_freighter_has_a_choice_before_anyone_is_in_range():
    battle = start(load_scenario("Rust and luck"), 1)
    for seat in ("gunnery", "gunnery_2", "shields", "engineering"):
        plays = coach_of(battle, "Magpie", Plan(), {"pilot", seat})[0].plays(seat)
        assert [bool(play.orders) for play in plays[:2]] == [True, True], seat
    assert [play.orders[0].do for play in plays[:2]] == ["repair", "plot_jump"]


def test_a_pilot_who_is_held_is_offered_a_struggle():
    battle = battle_of(craft("Ash", "blue"), craft("Birch", "red", armed(kind="tractor"), y=3, heading=180))
    battle.ships["Ash"].held, battle.ships["Ash"].held_by = True, "Birch"
    plays = coach_of(battle, "Ash", Plan(), {"pilot"})[0].plays("pilot")
    [struggle] = [play for play in plays if Order("pilot", "struggle") in play.orders][:1]
    assert struggle.title.startswith("Struggle") and 0 < struggle.chance < 1


def test_a_craft_with_frozen_controls_is_expected_to_keep_its_course_whatever_it_declares():
    battle = start(load_scenario("Rust and luck"), 1)
    own, foe = battle.ships["Magpie"], battle.ships["Talon 1"]
    foe.plan, foe.declared, foe.frozen_until, foe.speed = Plan(turn=90, speed=1), True, 2, 5
    battle.order = (foe.name, own.name)
    assert where_in_our_slot(battle, own, foe) == moved(foe, 0, 5)
