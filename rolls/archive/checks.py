"""Checks that a campaign file agrees with itself.

A roll is taken as it was recorded, and never judged again: a ruling may have been corrected since
the file was written.
"""

from collections import Counter
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress

from characters.actions.encounters import check_cast
from characters.errors import BadInput
from characters.models import Visibility
from characters.models.pools import MOST_COUNTERS
from characters.sheets.sheet import MOST_POINTS, MOST_STORED_ROWS, Sheet, check_sheet, tag_problems
from characters.sheets.systems import ADVANCEMENT, KARMA, SYSTEMS
from characters.sheets.variants import Variant
from rolls.archive.format import CampaignFile, RollFacts, RollRecord, places_by_name
from rolls.models import FREE, Roll, RollEvent
from rolls.models.entries import MOST_ENTRIES, MOST_PICTURES
from rolls.rules import RULES, rules_of
from rolls.rules.base import REROLL_PRICE, Attempt, Rules, Test
from rolls.rules.dice import Dice, parse_dice

_NO_SHEET = Sheet(name="Nobody", npc=True)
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


def _require_among(place: int | None, records: Sized, noun: str) -> None:
    _require(place is None or place < len(records), f"there is no such {noun}.")


def check_characters(file: CampaignFile) -> None:
    system = SYSTEMS[file.system]
    with located("settings.harm_pool"):
        problem = file.settings.harm_pool.problem(system)
        _require(not problem, problem)
    for place, character in enumerate(file.characters):
        with located(f"characters[{place}]"):
            check_sheet(system, character, MOST_STORED_ROWS)
            shared = character.portrait_of
            _require(shared is None or shared < place, "portrait_of names an earlier character.")
            worn = {guise.name for guise in character.guises}
            _require(len(worn) == len(character.guises), "two of its guises have the same name.")
            attackers = [share.attacker for share in character.split]
            for other in (character.copy_of, character.last_defender, *attackers):
                _require_among(other, file.characters, "character")
            _require(len(set(attackers)) == len(attackers), "an attacker has one share.")
            _require_among(character.last_skill, character.skills, "skill")
            _require_among(character.attack_stat, character.traits, "trait")
            _require(not (character.npc and character.claimable), "an NPC cannot be claimed.")
            names = tuple(pool.name for pool in character.pools[: len(system.points)])
            _require(names == system.points, f"its pools start with {' and '.join(system.points)}.")


def check_encounters(file: CampaignFile) -> None:
    npcs = {place for place, character in enumerate(file.characters) if character.npc}
    for place, encounter in enumerate(file.encounters):
        with located(f"encounters[{place}]"):
            check_cast([(part.character, part.copies) for part in encounter.cast], npcs)


def check_counters(file: CampaignFile) -> None:
    for place, counter in enumerate(file.counters):
        with located(f"counters[{place}]"):
            _require(not counter.problem, counter.problem)
    with located("counters"):
        in_use = sum(not counter.removed for counter in file.counters)
        _require(in_use <= MOST_COUNTERS, f"a campaign holds up to {MOST_COUNTERS}.")


def entry_places(file: CampaignFile) -> list[int]:
    """For each entry in the log, how many rolls came before it."""
    places: list[int] = []
    pictures = 0
    with located("entries"):
        _require(len(file.entries) <= MOST_ENTRIES, f"a campaign holds up to {MOST_ENTRIES:,}.")
    for place, entry in enumerate(file.entries):
        with located(f"entries[{place}]"):
            pictures += bool(entry.picture)
            _require(pictures <= MOST_PICTURES, f"a campaign holds up to {MOST_PICTURES} pictures.")
            for character in (entry.character, *entry.to):
                _require_among(character, file.characters, "character")
            _require_among(entry.session, file.sessions, "session")
            _require_among(entry.scene, file.scenes, "scene")
            _require(entry.by, "it says who wrote it.")
            _require(entry.private or not entry.to, "only a private entry is sent to someone.")
            _require((entry.scene is None) == (entry.round is None), "a round needs a scene.")
            if entry.after is None:
                _require(entry.private and not entry.to, "a handout that is not shown is private.")
                continue
            _require(entry.session is not None, "an entry in the log has a session.")
            is_in_order = len(places) == place and entry.after >= (places[-1] if places else 0)
            _require(is_in_order and entry.after <= len(file.rolls), "it is out of order.")
            places.append(entry.after)
    return places


def session_numbers(file: CampaignFile) -> list[int]:
    numbers = [0]
    for place, session in enumerate(file.sessions):
        numbers.append(session.number or numbers[-1] + 1)
        with located(f"sessions[{place}]"):
            _require(numbers[-1] > numbers[-2], "its number comes after the last one's.")
    return numbers[1:]


def check_requests(file: CampaignFile) -> None:
    rules = rules_of(Variant.of(file.system))
    for place, request in enumerate(file.requests):
        with located(f"requests[{place}]"):
            _require_among(request.character, file.characters, "character")
            _require(request.batch <= place, "batches are counted from 0.")
            rules.check(Attempt(modifier=request.modifier, difficulty=request.difficulty))


def check_scenes(file: CampaignFile) -> None:
    lines = [fall.line for scene in file.scenes for fall in scene.falls]
    with located("scenes"):
        _require_among(max(lines, default=None), file.ledger, "ledger line")
        _require(len(set(lines)) == len(lines), "a ledger line tells of one fall.")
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
    stated: dict[tuple[int | None, int], int] = {
        (character_place, pool_place): balance
        for character_place, character in enumerate(file.characters)
        for pool_place, balance in enumerate(
            [pool.balance for pool in character.pools] + [0] * len(character.removed_pools)
        )
    }
    stated |= {(None, place): counter.value for place, counter in enumerate(file.counters)}
    balances: Counter[tuple[int | None, int]] = Counter()
    running = []
    for place, line in enumerate(file.ledger):
        with located(f"ledger[{place}]"):
            pool = line.character, line.pool
            _require(pool in stated, "there is no such character or pool.")
            _require(line.amount or line.asked is not None, "a line changes its pool by something.")
            balances[pool] += line.amount
            _require(0 <= balances[pool] <= MOST_POINTS, f"it leaves the pool at {balances[pool]}.")
            running.append(balances[pool])
    for pool, balance in stated.items():
        whose = "counters" if pool[0] is None else f"characters[{pool[0]}].pools"
        with located(f"{whose}[{pool[1]}]"):
            _require(balance == balances[pool], f"{balance} is not its ledger's {balances[pool]}.")
    return running


def checked_rolls(file: CampaignFile) -> Iterator[tuple[Roll, RollRecord]]:
    lines_seen: set[int] = set()
    # The places of the tests that were rolled again, until their second tries turn up.
    replaced: set[int] = set()
    waiting = {place: request.character for place, request in enumerate(file.requests)}
    named = places_by_name(character.name for character in file.characters)
    for place, record in enumerate(file.rolls):
        with located(f"rolls[{place}]"):
            _require_among(record.session, file.sessions, "session")
            _require_among(record.character, file.characters, "character")
            sheet = _NO_SHEET if record.character is None else file.characters[record.character]
            _require(sheet.npc or not record.npc, "npc differs from its character's.")
            if record.at is None and record.defender_name and not record.at_name:
                record.at = named.get(record.defender_name)
            _require_among(record.at, file.characters, "character to aim at")
            if record.against is not None:
                _require(record.against < place, "against names an earlier roll.")
                _require(record.at is None, "a defence is aimed at nobody.")
            if record.rerolled:
                replaced.add(place)
            if record.reroll_of is not None:
                _check_second_try(file, record, place, replaced)
            _require_among(record.scene, file.scenes, "scene")
            _require((record.scene is None) == (record.round is None), "a round needs a scene.")
            _require_among(record.trait, sheet.traits, "trait")
            _require_among(record.skill, sheet.skills, "skill")
            _require_among(max(record.tags_off, default=None), sheet.tags, "tag")
            if record.request is not None:
                is_theirs = waiting.pop(record.request, -1) == record.character
                _require(is_theirs, "no such request waits for its character.")
            for problem in tag_problems(SYSTEMS[file.system], record.tags):
                raise BadInput(str(problem))
            roll = _roll(file.system, record)
            _check_state(roll, record)
            _check_points(file, roll, record, lines_seen)
        yield roll, record
    with located(f"rolls[{min(replaced, default=0)}]"):
        _require(not replaced, "it was rolled again, and has no second try.")


def _check_second_try(
    file: CampaignFile, record: RollRecord, place: int, replaced: set[int]
) -> None:
    first = record.reroll_of or 0
    _require(first < place, "reroll_of names an earlier roll.")
    is_alike = file.rolls[first].character == record.character and not record.rerolled
    _require(is_alike, "a second try is by the same character, and is not rolled again.")
    if not record.voided:
        _require(first in replaced, "the roll that it replaces still stands.")
        replaced.remove(first)


def _roll(system: str, record: RollRecord) -> Roll:
    roll = Roll(system=system, **record.model_dump(include=set(RollFacts.model_fields)))
    roll.at_name = roll.defender_name or roll.at_name
    variant = Variant.read(system, record.house_rules.changes | record.rules, "rules")
    roll.rule_changes = variant.changes
    _require(roll.test == FREE or roll.test in RULES[system].tests, "there is no such test.")
    (Dice(()) if roll.dice == str(Dice(())) else parse_dice(roll.dice)).check(roll.faces)
    if roll.test != FREE:
        # Today's rules may no longer allow the roll at all. It then goes without these figures.
        with suppress(BadInput, ValueError):
            _add_figures(roll, rules_of(variant))
    roll.may_fumble |= roll.fumble is not None
    roll.price = roll.spent or roll.price
    return roll


def _add_figures(roll: Roll, rules: Rules) -> None:
    """Work out what the file leaves out, if today's rules judge the roll as it was judged then."""
    today = Roll()
    sheetless = roll.test == Test.STANDARD and not roll.trait_name
    attempt = Attempt(
        Test(roll.test),
        roll.trait_value,
        roll.skill_value,
        roll.modifier,
        roll.target if sheetless or rules.takes_difficulty else None,
    )
    today.resolve(rules, attempt, roll.faces)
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
    rerolls = kinds[Kind.REROLLED] - kinds[Kind.RESTORED]
    _require(rerolls == roll.rerolled, "its events do not match.")
    _require(not (roll.rerolled and (roll.spent or roll.voided)), "only a failure is rolled again.")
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
        _require(line.character is not None, f"ledger[{place}] is for a counter.")
        if kind in RollEvent.HARM:
            is_harm = line.character == record.at and line.pool >= len(points)
            _require(is_harm, f"ledger[{place}] is not for a pool of whoever is aimed at.")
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
    paid = not (roll.awaits_reveal or roll.rerolled)
    due = {
        KARMA: roll.karma_earned * paid - roll.spent - REROLL_PRICE * roll.rerolled,
        ADVANCEMENT: roll.advancement_earned * paid,
    }
    _require(points or not (roll.spent or any(due.values())), "this system has no points.")
    # The lines may give less than was earned, after a void or into a full pool, but never more.
    for name, amount in due.items() if record.character is not None else ():
        _require(moved[name] <= amount, f"its ledger lines give more {name} than it earned.")
