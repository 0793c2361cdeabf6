"""Firing a volley: the rolls to hit, and for damage."""

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import margin_dice
from d6bridge.rules.damage.blow import resistance
from d6bridge.rules.events import Reasons
from d6bridge.rules.facts.fire import NO_DAMAGE, Shot, Unfired
from d6bridge.rules.fire.evasion import evades_fully, helm_of, swerving_firer
from d6bridge.rules.fire.volley import Volley, blow_of, dodge_pool, number_needed
from d6bridge.rules.fire.weak_points import note_fire
from d6bridge.rules.pending import NO_NOTE, RollNote
from d6bridge.rules.pools.assists import assisted
from d6bridge.rules.procedures.dodging import better_dodge, evasion_total
from d6bridge.rules.procedures.hits import land_blow
from d6bridge.rules.procedures.status import check_destroyed, reveal
from d6bridge.rules.procedures.teams import roll_team
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.space.terrain import cover
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

_SMALL_SIZE = RollNote("Our small size: this adds to the number that they need to hit us")


def _use_up(battle: Battle, unit: Unit, battery: Battery, shots: int) -> None:
    """Guns of one battery that fire separate volleys in a turn draw on its ammunition once."""
    if unit.last_fired.get(battery.name) != battle.turn:
        unit.last_fired = unit.last_fired | {battery.name: battle.turn}
        if battery.weapon.ammo:
            unit.shots_fired = unit.shots_fired | {battery.name: unit.shots_fired.get(battery.name, 0) + shots}


def fire(context: StepContext, volley: Volley) -> None:
    """Where players may be asked for dice, opening fire and each shot are tasks of their own, so that each is told."""
    fired, attacker, target = volley.fired, volley.attacker, volley.target
    if not (target.fighting and attacker.fighting) or target.docked:
        ship = context.battle.command_ship(attacker) if context.attended and attacker.fighting else None
        if ship and (ship.name, volley.seat) in context.step.hands:
            left = Unfired(attacker.name, volley.battery.name, "gone", target.name, volley.shots - (fired or 0))
            context.emit_private(left, volley.seat, attacker)
        return
    if fired is None:
        _open(context, volley)
    volley.fired = volley.shots if not context.attended else 0 if fired is None else fired + 1
    _shoot(context, volley, range((fired or 0) + 1, volley.fired + 1))
    if volley.fired < volley.shots:
        context.do_next(volley)


def _open(context: StepContext, volley: Volley) -> None:
    firer = (volley.attacker, volley.battery)
    for unit, battery in (firer, volley.partner) if volley.partner else (firer,):
        if unit.hidden:
            reveal(context, unit)
        _use_up(context.battle, unit, battery, volley.rounds or volley.shots)
    if volley.battery.weapon.kind != "tractor":
        note_fire(context.battle, volley.target)
    if not volley.partner and volley.target.evasion is None:
        evasion_total(context, volley.target)
    if swerving := swerving_firer(volley):
        evasion_total(context, swerving)


def _to_beat(battle: Battle, volley: Volley) -> tuple[int, Reasons]:
    """The number to hit once the evasions are rolled, scale aside, and what it is made of."""
    target, full = volley.target, evades_fully(volley.target)
    evasion = 0 if volley.partner else target.evasion or 0  # nothing evades a crossfire
    in_cover = battle.terrain and cover(battle.terrain, target)
    because: Reasons = (("range and cover" if in_cover else "range", volley.difficulty),)
    if (needed := number_needed(volley.difficulty, evasion, full)) > volley.difficulty:
        because = (*because, ("its full evasion", evasion)) if full else (("its evasion", needed),)
    if volley.for_speed:
        needed, because = needed + volley.for_speed, (*because, ("its speed", volley.for_speed))
    if (volley.attacker.evasion or volley.partner) and (swerving := swerving_firer(volley)):
        return needed + (swerving.evasion or 0), (*because, ("our own full evasion", swerving.evasion or 0))
    return needed, because


def _shoot(context: StepContext, volley: Volley, shots: range) -> None:
    attacker, target, battery, ally = volley.attacker, volley.target, volley.battery, volley.partner
    about = (target, attacker, ally[0]) if ally else (target, attacker)
    partner, kind, blow = (ally[0].name, ally[1].name) if ally else None, battery.weapon.kind, blow_of(volley)
    evasion, to_beat = target.evasion, _to_beat(context.battle, volley)
    resist = None  # which only a hit that does something can change
    for shot in shots:
        if target.evasion != evasion:  # a hit has left it unable to evade
            evasion, to_beat = target.evasion, _to_beat(context.battle, volley)
        note = _note(volley, shot) if context.attended else NO_NOTE
        margin = _roll_to_hit(context, volley, shot, *to_beat, note)
        hit = margin is not None
        fact = Shot(attacker.name, battery.name, kind, target.name, volley.arc, shot, volley.shots, hit, partner)
        if margin is None:
            context.emit(fact, *about, station=volley.seat)
            continue
        pool = volley.damage
        if (extra := margin_dice(margin)) and context.battle.settings.margin_damage:
            pool = pool.plus("margin", Code(extra))
        damage = context.roll("damage", "Damage", attacker, volley.seat, pool, note=note)
        resist = resist or resistance(context.battle, blow)
        result, witnesses = land_blow(context, blow, damage, resist, attacker.name)
        context.emit(fact, *about, station=volley.seat, result=result, result_for=witnesses)
        if result is not NO_DAMAGE:
            resist = None
            if check_destroyed(context, target):
                return


def _note(volley: Volley, shot: int) -> RollNote:
    detail = f"{volley.battery.name} at {volley.target.name}, shot {shot} of {volley.shots}"
    by_hand = volley.by_hand is None or shot <= volley.by_hand
    return RollNote(detail, by_hand=by_hand, backers=volley.backers if shot == 1 else ())


def _roll_to_hit(
    context: StepContext, volley: Volley, shot: int, needed: int, because: Reasons, note: RollNote
) -> int | None:
    """What a hit beat its number by, or None for a miss."""
    attacker, target = volley.attacker, volley.target
    if volley.dodge:
        small = context.roll("size", "Scale", target, helm_of(target), dodge_pool(volley), note=_SMALL_SIZE).total
        needed, because = needed + small, (*because, ("its small size", small))
    pool = assisted(volley.attack, volley.assist) if volley.assist and shot == 1 else volley.attack
    if context.keeps_record:
        note = replace(note, because=because)
    if volley.team and isinstance(attacker, Ship):
        attack = roll_team(context, "to_hit", "To hit", attacker, volley.seat, volley.team, pool, needed, note)
    else:
        attack = context.roll("to_hit", "To hit", attacker, volley.seat, pool, needed, note=note)
    if context.step.offer_points and attack.reaches(needed):
        needed += _dodge_further(context, volley, attack.total - needed)
    return attack.total - needed if attack.reaches(needed) else None


def _dodge_further(context: StepContext, volley: Volley, margin: int) -> int:
    """A small craft's pilot sees the hit coming, and may spend points. Returns what they add to its number."""
    craft, full = volley.target, evades_fully(volley.target)
    if volley.partner or not isinstance(craft, Ship):
        return 0
    before = number_needed(volley.difficulty, craft.evasion or 0, full)
    if not (dodge := better_dodge(context, craft, before + margin + 1 - volley.difficulty * full)):
        return 0
    more = number_needed(volley.difficulty, dodge.roll.total, full) - before
    context.answer_last_roll(dodge, "its last-moment dodge", more)
    return more


def share_by_hand(volleys: list[Volley], shots: int | None) -> None:
    """Deal out the shots that are thrown with real dice: a first for each volley, heaviest first, then a second..."""
    if shots is None:
        return
    teams = [volley.team for volley in volleys if volley.team]
    shots -= sum((len(team.members) + 2) // 2 for team in teams)  # whose members roll whatever the setting
    heaviest = sorted((v for v in volleys if not v.team), key=lambda volley: -volley.damage.code.in_pips)
    dealt = [volley for shot in range(shots) for volley in heaviest if shot < volley.shots][: max(0, shots)]
    for volley in heaviest:
        volley.by_hand = sum(other is volley for other in dealt)
