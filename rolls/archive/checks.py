"""Checks that a campaign file agrees with itself.

A roll is taken as it was recorded, and never judged again: a ruling may have been corrected since
the file was written.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from characters.actions.encounters import check_cast
from characters.errors import BadInput
from characters.models import Visibility
from characters.sheet import MOST_POINTS, check_sheet, tag_problems
from characters.systems import ADVANCEMENT, KARMA, SYSTEMS
from rolls.archive.format import CampaignFile, RollFacts, RollRecord, places_by_name
from rolls.models import FREE, Roll, RollEvent
from rolls.rules import RULES
from rolls.rules.base import Attempt, HouseRules, Test
from rolls.rules.dice import Dice, parse_dice

_JUDGEMENT = ("target", "result", "first_outcome")


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from error


def _require(condition: object, message: str) -> None:
    if not condition:
        raise BadInput(message)


def check_characters(file: CampaignFile) -> None:
    system = SYSTEMS[file.system]
    for place, character in enumerate(file.characters):
        with located(f"characters[{place}]"):
            check_sheet(system, character)
            shared = character.portrait_of
            _require(shared is None or shared < place, "portrait_of names an earlier character.")
            names = tuple(pool.name for pool in character.pools[: len(system.points)])
            _require(names == system.points, f"its pools start with {' and '.join(system.points)}.")


def check_encounters(file: CampaignFile) -> None:
    npcs = {place for place, character in enumerate(file.characters) if character.npc}
    for place, encounter in enumerate(file.encounters):
        with located(f"encounters[{place}]"):
            check_cast([(part.character, part.copies) for part in encounter.cast], npcs)


def check_scenes(file: CampaignFile) -> None:
    for place, scene in enumerate(file.scenes):
        with located(f"scenes[{place}]"):
            _require(
                scene.ended_at or place == len(file.scenes) - 1, "only the last can be running."
            )
            places = [tick.character for tick in scene.ticks]
            places += [ended.character for ended in scene.ended_tags] + scene.copies
            _require(
                max(scene.encounters, default=-1) < len(file.encounters),
                "there is no such encounter.",
            )
            _require(not (scene.ended_at and places), "its ticks and tags ended with it.")
            _require(max(places, default=-1) < len(file.characters), "there is no such character.")
            ticked = {(tick.character, tick.round) for tick in scene.ticks}
            _require(len(ticked) == len(scene.ticks), "a character has one tick in a round.")
            for ended in scene.ended_tags:
                for problem in tag_problems(SYSTEMS[file.system], [ended.tag]):
                    raise BadInput(str(problem))
    now = file.scenes[-1].round if file.scenes and not file.scenes[-1].ended_at else None
    for place, character in enumerate(file.characters):
        with located(f"characters[{place}]"):
            for tag in character.tags:
                is_over = not now or (isinstance(tag.until, int) and tag.until < now)
                _require(not (tag.until and is_over), f"the time of its tag {tag.name} is over.")


def running_balances(file: CampaignFile) -> list[int]:
    """The balance after each ledger line."""
    stated = {
        (character_place, pool_place): balance
        for character_place, character in enumerate(file.characters)
        for pool_place, balance in enumerate(
            [pool.balance for pool in character.pools] + [0] * len(character.removed_pools)
        )
    }
    balances: Counter[tuple[int, int]] = Counter()
    running = []
    for place, line in enumerate(file.ledger):
        with located(f"ledger[{place}]"):
            pool = line.character, line.pool
            _require(pool in stated, "there is no such character or pool.")
            _require(line.amount, "a line changes its pool by something.")
            balances[pool] += line.amount
            _require(0 <= balances[pool] <= MOST_POINTS, f"it leaves the pool at {balances[pool]}.")
            running.append(balances[pool])
    for pool, balance in stated.items():
        with located("characters[{}].pools[{}]".format(*pool)):
            _require(balance == balances[pool], f"{balance} is not its ledger's {balances[pool]}.")
    return running


def recorded_rolls(file: CampaignFile) -> list[Roll]:
    return [roll for roll, _ in checked_rolls(file)]


def checked_rolls(file: CampaignFile) -> Iterator[tuple[Roll, RollRecord]]:
    lines_seen: set[int] = set()
    named = places_by_name(character.name for character in file.characters)
    for place, record in enumerate(file.rolls):
        with located(f"rolls[{place}]"):
            _require(record.session < len(file.sessions), "there is no such session.")
            if record.character is not None:
                _require(record.character < len(file.characters), "there is no such character.")
                npc = file.characters[record.character].npc
                _require(npc or not record.npc, "npc differs from its character's.")
            if record.at is None and record.defender_name:
                record.at = named.get(record.defender_name)
            _require(
                record.at is None or record.at < len(file.characters), "there is no such target."
            )
            _require(
                record.scene is None or record.scene < len(file.scenes), "there is no such scene."
            )
            _require((record.scene is None) == (record.round is None), "a round needs a scene.")
            traits = [] if record.character is None else file.characters[record.character].traits
            _require(record.trait is None or record.trait < len(traits), "there is no such trait.")
            for problem in tag_problems(SYSTEMS[file.system], record.tags):
                raise BadInput(str(problem))
            roll = _roll(file.system, record)
            _check_state(roll, record)
            _check_points(file, roll, record, lines_seen)
        yield roll, record


def _roll(system: str, record: RollRecord) -> Roll:
    roll = Roll(system=system, **record.model_dump(include=set(RollFacts.model_fields)))
    roll.at_name = roll.defender_name or roll.at_name
    roll.house_rules = record.house_rules.model_dump(exclude_defaults=True)
    _require(roll.test == FREE or roll.test in RULES[system].tests, "there is no such test.")
    (Dice(()) if roll.dice == str(Dice(())) else parse_dice(roll.dice)).check(roll.faces)
    if roll.test != FREE:
        # Today's rules may no longer allow the roll at all. It then goes without these figures.
        with suppress(BadInput, ValueError):
            _add_figures(roll, record)
    roll.may_fumble |= roll.fumble is not None
    roll.price = roll.spent or roll.price
    return roll


def _add_figures(roll: Roll, record: RollRecord) -> None:
    """Work out what the file leaves out, if today's rules judge the roll as it was judged then."""
    rules, today = RULES[roll.system], Roll(system=roll.system)
    sheetless = roll.test == Test.STANDARD and not roll.trait_name
    attempt = Attempt(
        Test(roll.test),
        roll.trait_value,
        roll.skill_value,
        roll.modifier,
        roll.target if sheetless or rules.takes_difficulty else None,
        HouseRules(**dict(record.house_rules)),
    )
    today.resolve(attempt, roll.faces)
    if all(getattr(today, name) == getattr(roll, name) for name in _JUDGEMENT):
        roll.chance, roll.level, roll.may_fumble = today.chance, today.level, today.may_fumble
        roll.price = None if sheetless else today.price


def _check_state(roll: Roll, record: RollRecord) -> None:
    kinds = Counter(event.kind for event in record.events)
    Kind = RollEvent.Kind
    _require(record.events[0].kind == Kind.ROLLED, "its first event is not the roll itself.")
    spends = 0 if roll.voided else kinds[Kind.SPENT] - kinds[Kind.UNDONE]
    told = (kinds[Kind.ROLLED], kinds[Kind.REVEALED], kinds[Kind.VOIDED], spends)
    _require(told == (1, roll.revealed, roll.voided, bool(roll.spent)), "its events do not match.")
    _require(not (roll.spent and roll.awaits_reveal), "Karma waits for a blind roll's reveal.")
    bought = roll.outcome != roll.first_outcome
    _require(bought == bool(roll.spent), "only Karma changes an outcome, and it always does.")
    _require(not (roll.spent and roll.voided), "a void refunds its spend.")
    _require(
        not (roll.real_dice and roll.visibility == Visibility.BLIND), "real dice are not blind."
    )


def _check_points(file: CampaignFile, roll: Roll, record: RollRecord, seen: set[int]) -> None:
    moved: Counter[str] = Counter()
    points = SYSTEMS[file.system].points
    for kind, place in ((event.kind, place) for event in record.events for place in event.ledger):
        _require(place < len(file.ledger) and place not in seen, f"ledger[{place}] is not its own.")
        seen.add(place)
        line = file.ledger[place]
        if kind in RollEvent.HARM:
            is_harm = line.character == record.at and line.pool >= len(points)
            _require(is_harm, f"ledger[{place}] is not for a pool of its target's.")
            continue
        ours = line.character == record.character and line.pool < len(points)
        _require(ours, f"ledger[{place}] is for another character or pool.")
        moved[points[line.pool]] += line.amount
    if roll.spent:
        spend = [event for event in record.events if event.kind == RollEvent.Kind.SPENT][-1]
        cost = -sum(file.ledger[place].amount for place in spend.ledger)
        _require(cost == roll.spent, f"spent is {roll.spent}, and its ledger lines take {cost}.")
    owed = max(moved[KARMA], 0) * roll.voided
    _require(roll.karma_owed <= owed, "it owes Karma that it never gave, or was not voided.")
    paid = not roll.awaits_reveal
    due = {
        KARMA: roll.karma_earned * paid - roll.spent,
        ADVANCEMENT: roll.advancement_earned * paid,
    }
    _require(points or not (roll.spent or any(due.values())), "this system has no points.")
    # The lines may give less than was earned, after a void or into a full pool, but never more.
    for name, amount in due.items() if record.character is not None else ():
        _require(moved[name] <= amount, f"its ledger lines give more {name} than it earned.")
