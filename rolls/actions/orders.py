"""Turns what a player asks for into what will be rolled, for the buttons and the roll alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from characters.actions.tags import named
from characters.errors import BadInput, Refused
from characters.models import Campaign, Character, Membership, Tag, Trait, Visibility
from characters.prepared import Prepared
from characters.sheets.sheet import Use
from characters.text import fold
from rolls.actions import combat
from rolls.cards import Card
from rolls.models import RollRequest
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Rules, Test

_rows = Prepared(lambda character: Trait.objects.filter(character=character))
_tags = Prepared(lambda character: Tag.objects.filter(character=character))


@dataclass(frozen=True)
class Order:
    """What a player asks to roll. A Trait or Skill is given by its name or by its id."""

    test: Test = Test.STANDARD
    trait: str | int | None = None
    skill: str | int | None = None
    modifier: int = 0
    difficulty: int | None = None
    defender: int | None = None
    request: int | None = None
    label: str = ""
    visibility: str = Visibility.PUBLIC
    faces: Sequence[int] | None = None
    # The names of exactly the tags that apply or, from a page, the ones turned on and off by id.
    # Stored idempotency keys hold a digest of the repr, so these are left out of it.
    tags: Sequence[str] | None = field(default=None, repr=False)
    toggled: Mapping[int, bool] = field(default_factory=dict, repr=False)
    # The id of a character to aim at, which changes no number. A page sends the kept aim that
    # it shows as `aim`, which is also the defender if the roll is with the stat that attacks.
    at: int | None = field(default=None, repr=False)
    aim: int | None = field(default=None, repr=False)
    # The id of the hit that it defends against.
    against: int | None = field(default=None, repr=False)

    def as_it_defends(self) -> "Order":
        """A defence is aimed at nobody and answers no request, whatever its page has chosen."""
        return replace(self, aim=None, defender=None, request=None) if self.against else self


@dataclass(frozen=True)
class Terms:
    """How an order will be rolled, once any request and any defender are taken into account."""

    label: str
    modifier: int
    difficulty: int | None
    visibility: str
    hide_difficulty: bool = False
    defender: Character | None = None
    tags: Sequence[Tag] = ()

    def attempt(
        self, campaign: Campaign, test: Test, trait: Trait | None, skill: Trait | None
    ) -> Attempt:
        return Attempt(
            test,
            value=trait.value if trait else 0,
            skill=skill.value if skill else 0,
            modifier=0
            if test is Test.TROUBLE
            else total_modifier(campaign, self.modifier, self.tags),
            difficulty=self.difficulty,
        )

    def in_words(self, rules: Rules, knows_difficulty: bool = True) -> str:
        parts = [rules.modifier_words(self.modifier)] if self.modifier else []
        if self.difficulty is not None:
            name = "hidden difficulty" if self.hide_difficulty else "difficulty"
            parts.append(f"{name} {self.difficulty}" if knows_difficulty else name)
        if self.visibility != Visibility.PUBLIC:
            parts.append(self.visibility)
        return ", ".join(parts)


def total_modifier(campaign: Campaign, modifier: int, tags: Sequence[Tag]) -> int:
    """A roll's own modifier and its tags', as far as the system allows."""
    legal = rules_of(campaign.variant).modifiers
    return min(max(modifier + sum(tag.modifier for tag in tags), legal[0]), legal[-1])


def tags_of(character: Character) -> list[Tag]:
    return _tags.all(character.pk)


def applied_tags(tags: Sequence[Tag], order: Order) -> list[Tag]:
    for name in order.tags or ():
        if not named(tags, name):
            raise BadInput(f"This sheet has no tag called {name}.")
    if order.test is Test.TROUBLE:
        return []
    if order.tags is None:
        return [tag for tag in tags if order.toggled.get(tag.pk, tag.is_on)]
    return [tag for tag in tags if fold(tag.name) in map(fold, order.tags)]


def repeat_of(card: Card, tags: Sequence[Tag], choice: Order) -> Order:
    """An earlier test over again, from what its card shows the roller.

    The aim, newer tags and any greater secrecy come from `choice`, as things now stand.
    """
    typed = card.rules.takes_difficulty and not (card.defender_name or card.target_hidden)
    difficulty = card.target if typed and card.target is not None else choice.difficulty
    chosen = {tag.pk: True for tag in tags if tag.use == Use.CHOSEN and tag.name in card.tag_names}
    chosen |= dict.fromkeys(card.tags_off or [], False)
    return replace(
        choice,
        test=Test(card.test or ""),
        trait=card.trait_name if card.test == Test.STANDARD else None,
        skill=card.skill_name or None,
        modifier=_own_modifier(card),
        difficulty=difficulty,
        defender=choice.defender if card.defender_name else None,
        label=card.label or "",
        visibility=Visibility.most_secret(choice.visibility, card.visibility or ""),
        toggled={**choice.toggled, **chosen},
    )


def _own_modifier(card: Card) -> int:
    """A roll's modifier without its tags. At a limit, it is the one nearest 0 that fits."""
    total, legal = card.modifier or 0, card.rules.modifiers
    own = total - sum(tag["modifier"] for tag in card.tags or [])
    if total == legal[0]:
        return min(own, 0)
    return max(own, 0) if total == legal[-1] else own


def terms_of(asked: RollRequest) -> Terms:
    return Terms(
        asked.label, asked.modifier, asked.difficulty, asked.visibility, asked.hide_difficulty
    )


def settle_terms(
    member: Membership, character: Character, order: Order, request: RollRequest | None
) -> Terms:
    campaign = character.campaign
    if order.difficulty is not None and not rules_of(campaign.variant).takes_difficulty:
        raise BadInput(f"{campaign.game.name} has no difficulty: the sheet gives the target.")
    terms = Terms(order.label, order.modifier, order.difficulty, order.visibility)
    if request:
        # Someone who has chosen secrecy must never find that a request took it away.
        secrecy = Visibility.most_secret(request.visibility, order.visibility)
        terms = replace(terms_of(request), visibility=secrecy)
        if request.difficulty is not None:
            return terms
    if order.defender is None:
        return replace(terms, difficulty=order.difficulty)
    if order.difficulty is not None:
        raise BadInput("Give a difficulty or a defender, not both.")
    opponents = combat.opponents(character)
    if not (defender := opponents.with_id(order.defender, for_a_gm=member.is_gm).first()):
        raise Refused("That defender is not on stage.")
    hidden = defender.npc and not is_open(campaign, terms.visibility)
    terms = replace(terms, hide_difficulty=hidden, defender=defender)
    if defender.npc and not combat.defence_among(rows_of(defender)):
        # A refusal would tell a player about an NPC's sheet. The roll gives its output alone.
        return terms
    return replace(terms, difficulty=combat.defence_against(defender, character))


def is_open(campaign: Campaign, visibility: str) -> bool:
    """Whether players get the numbers of such a roll, if it is by or against an NPC on stage."""
    return campaign.open_rolls and visibility == Visibility.PUBLIC


def rows_of(character: Character) -> list[Trait]:
    return _rows.all(character.pk)


def find_rows(
    character: Character, rows: list[Trait], order: Order
) -> tuple[Trait | None, Trait | None]:
    """The Trait and the Skill that an order names."""
    if order.test is Test.STANDARD:
        noun = character.campaign.game.traits.noun
        if not order.trait:
            raise BadInput(f"Say which {noun} to roll.")
        trait = _find(rows, Trait.Kind.TRAIT, noun, order.trait)
        return trait, _find(rows, Trait.Kind.SKILL, "Skill", order.skill) if order.skill else None
    if order.skill:
        raise BadInput("A Skill is only rolled with a Trait, in a Standard test.")
    if order.test is Test.UNSKILLED:
        return None, None
    if trouble := next((row for row in rows if row.kind == Trait.Kind.TROUBLE), None):
        return trouble, None
    raise Refused(f"{character} has no Trouble Trait.")


def as_able(character: Character, order: Order) -> Order | None:
    """An order by names, less any Skill that the character lacks. None if it lacks the Trait."""
    names = {(row.kind, fold(row.name)) for row in rows_of(character)}
    if order.test is Test.TROUBLE:
        return order if any(kind == Trait.Kind.TROUBLE for kind, _ in names) else None
    if order.trait and (Trait.Kind.TRAIT, fold(str(order.trait))) not in names:
        return None
    has_the_skill = (Trait.Kind.SKILL, fold(str(order.skill))) in names
    return order if has_the_skill else replace(order, skill=None)


def _find(rows: list[Trait], kind: str, noun: str, wanted: str | int) -> Trait:
    for row in rows:
        by_name = isinstance(wanted, str) and fold(wanted) == fold(row.name)
        if row.kind == kind and (by_name or wanted == row.pk):
            return row
    if isinstance(wanted, str):
        raise BadInput(f"This sheet has no {noun} called {wanted}.")
    raise BadInput(f"That {noun} is no longer on the sheet.")
