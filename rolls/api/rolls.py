"""Calls about rolls and odds."""

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Router, Status

from characters.errors import BadInput
from characters.models import Campaign, Membership
from characters.sheets.schema import SystemKey
from characters.sheets.systems import DEFAULT_SYSTEM, SYSTEMS
from characters.sheets.variants import Variant
from characters.web.access import get_member, get_own_character
from characters.web.pacing import heavy
from characters.web.paging import page_of
from rolls.actions import harm, karma, rolling, rulings
from rolls.actions.orders import Order
from rolls.api.schemas import (
    KEY_HEADER,
    ApiRequest,
    DiceIn,
    Odds,
    OddsIn,
    PathId,
    RerollIn,
    RollIn,
    RollOut,
    RollPage,
    VoidIn,
    answers,
    pk,
)
from rolls.models import Roll
from rolls.review.filters import RollFilter
from rolls.review.spreadsheet import csv_response
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Rules, check_range
from rolls.rules.typed import read_typed
from rolls.visibility import Viewer, get_roll

router = Router(tags=["Rolls"])

# The review page's own filters read these, so they are only described here.
FILTERS = {
    "parameters": [
        {
            "in": "query",
            "name": name,
            "description": declared.label,
            "schema": {"type": "string"}
            | (
                {"enum": list(dict(declared.extra["choices"]))}
                if "choices" in declared.extra
                else {}
            ),
        }
        for name, declared in RollFilter.declared_filters.items()
    ]
}
CSV = {"responses": {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}}


@router.post("/characters/{id}/rolls", response=answers(201, RollOut))
def make_roll(
    request: ApiRequest,
    id: PathId,
    body: RollIn,
    key: str = KEY_HEADER,
) -> Status:
    member, character = get_own_character(request.auth, pk(id))
    order = Order(
        body.test,
        body.trait,
        body.skill,
        _modifier(member.campaign, body),
        body.difficulty,
        pk(body.defender) if body.defender else None,
        label=body.label or "",
        visibility=body.visibility,
        faces=body.faces,
        tags=body.tags,
        at=pk(body.at) if body.at else None,
        against=pk(body.against) if body.against else None,
    )
    return Status(201, _one(member, rolling.roll_test(member, character, order, key)))


def _modifier(campaign: Campaign, body: RollIn) -> int:
    """A system with a ladder takes `shift`. Any other takes `modifier`, whatever it calls one."""
    given = {"shift": body.shift, "modifier": body.modifier}
    right, wrong = (
        ("shift", "modifier") if rules_of(campaign.variant).ladder else ("modifier", "shift")
    )
    if given[wrong]:
        raise BadInput(f"{campaign.game.name} has no {wrong}.")
    return given[right] or 0


@router.post("/campaigns/{id}/dice", response=answers(201, RollOut))
def roll_dice(request: ApiRequest, id: PathId, body: DiceIn, key: str = KEY_HEADER) -> Status:
    member = get_member(request.auth, pk(id))
    dice, label = read_typed(body.dice, body.label or "")
    at = pk(body.at) if body.at else None
    roll = rolling.roll_dice(member, None, dice, label, body.visibility, key, at=at)
    return Status(201, _one(member, roll))


@router.post("/rolls/{id}/spend", response=answers(200, RollOut))
def spend_karma(request: ApiRequest, id: PathId) -> RollOut:
    member, roll = get_roll(request.auth, pk(id))
    karma.spend_karma(member, roll)
    return _one(member, roll)


@router.post("/rolls/{id}/reroll", response=answers(201, RollOut))
def reroll(
    request: ApiRequest, id: PathId, body: RerollIn | None = None, key: str = KEY_HEADER
) -> Status:
    """Spend 1 Karma on a second try, where the roll's rules allow that."""
    member, first = get_roll(request.auth, pk(id))
    second = rolling.reroll(member, first, body.faces if body else None, key)
    return Status(201, _one(member, second))


@router.post("/rolls/{id}/undo", response=answers(200, RollOut))
def undo_spend(request: ApiRequest, id: PathId) -> RollOut:
    member, roll = get_roll(request.auth, pk(id))
    karma.undo_spend(member, roll)
    return _one(member, roll)


@router.post("/rolls/{id}/reveal", response=answers(200, RollOut))
def reveal_roll(request: ApiRequest, id: PathId) -> RollOut:
    member, roll = get_roll(request.auth, pk(id))
    rulings.reveal_roll(member, roll)
    return _one(member, roll)


@router.post("/rolls/{id}/void", response=answers(200, RollOut))
def void_roll(request: ApiRequest, id: PathId, body: VoidIn | None = None) -> RollOut:
    member, roll = get_roll(request.auth, pk(id))
    rulings.void_roll(member, roll, (body and body.reason) or "")
    return _one(member, roll)


@router.post("/rolls/{id}/dismiss", response=answers(200, RollOut))
def dismiss_hit(request: ApiRequest, id: PathId) -> RollOut:
    member, roll = get_roll(request.auth, pk(id))
    harm.dismiss_hit(member, roll)
    return _one(member, roll)


@router.get("/campaigns/{id}/hits", response=answers(200, list[RollOut]))
def list_hits(request: ApiRequest, id: PathId) -> list[RollOut]:
    """The hits that wait for the caller, oldest first."""
    member = get_member(request.auth, pk(id))
    scene_id = member.campaign.scene_id
    hits = Viewer.of(member).hits(scene_id) if scene_id else []
    return _shown(member, sorted(hits, key=lambda hit: hit.position))


@router.get("/campaigns/{id}/rolls", response=answers(200, RollPage), openapi_extra=FILTERS)
def list_rolls(request: ApiRequest, id: PathId, cursor: str = "") -> RollPage:
    member = get_member(request.auth, pk(id))
    page = page_of(RollFilter(member, request.GET).checked(), "position", cursor)
    return RollPage(items=_shown(member, page.items), next=page.next)


@router.get("/campaigns/{id}/rolls.csv", response=answers(200, None), openapi_extra=FILTERS | CSV)
@heavy("GET")
def export_rolls(request: ApiRequest, id: PathId) -> StreamingHttpResponse:
    member = get_member(request.auth, pk(id))
    filters = RollFilter(member, request.GET)
    return csv_response(member.campaign, filters.viewer, filters.checked())


@router.get("/odds", response=answers(200, Odds), auth=None)
def odds(
    request: HttpRequest,
    system: SystemKey = DEFAULT_SYSTEM,
    target: int | None = None,
    value: int | None = None,
    modifier: int = 0,
    difficulty: int | None = None,
) -> Odds:
    rules, game = rules_of(Variant.of(system)), SYSTEMS[system]
    if rules.takes_difficulty and value is not None and difficulty is not None and target is None:
        check_range("stat", value, game.traits.values)
        attempt = Attempt(value=value, modifier=modifier, difficulty=difficulty)
    elif (
        not rules.takes_difficulty and target is not None and not (value or difficulty or modifier)
    ):
        attempt = Attempt(difficulty=target)
    elif rules.takes_difficulty:
        raise BadInput(f"For {game.name}, give value and difficulty.")
    else:
        raise BadInput(f"For {game.name}, give target.")
    return _odds(rules, attempt)


@router.post("/odds", response=answers(200, Odds), auth=None)
def odds_under_a_variant(request: HttpRequest, body: OddsIn) -> Odds:
    rules = rules_of(Variant.read(body.system, body.rules, "rules"))
    game = SYSTEMS[body.system]
    if rules.takes_difficulty and body.difficulty is None:
        raise BadInput(f"{game.name} needs a difficulty.")
    if not rules.takes_difficulty and body.difficulty is not None:
        raise BadInput(f"{game.name} has no difficulty.")
    if problem := game.traits.problem(body.value):
        raise BadInput(f"value: {problem}")
    if body.skill:
        problem = game.skills.problem(body.skill) if game.skills else f"{game.name} has none."
        if problem:
            raise BadInput(f"skill: {problem}")
    attempt = Attempt(value=body.value, skill=body.skill or 0, difficulty=body.difficulty)
    return _odds(rules, attempt)


def _odds(rules: Rules, attempt: Attempt) -> Odds:
    rules.check(attempt)
    chance = rules.chance(attempt) or 0
    return Odds(chance=f"{chance.numerator}/{chance.denominator}")


def _one(member: Membership, roll: Roll) -> RollOut:
    return _shown(member, [Viewer.of(member).rolls().get(pk=roll.pk)])[0]


def _shown(member: Membership, rolls: list[Roll]) -> list[RollOut]:
    viewer, holders = Viewer.of(member), karma.offer_holders(roll.character_id for roll in rolls)
    return [RollOut.of(viewer.card(roll, holds_offer=roll.pk in holders)) for roll in rolls]
