"""What the channel is told: only what the whole table may see."""

from collections.abc import Iterator
from itertools import groupby

from django.utils.text import Truncator

from characters.models import Membership, SceneEvent, Visibility
from characters.text import isolated
from rolls.actions.orders import terms_of
from rolls.cards import Card
from rolls.cards.entry import EntryCard
from rolls.markdown import escaped
from rolls.models import Roll, RollEvent, RollRequest
from rolls.rules import rules_of
from rolls.visibility import Viewer

Kind = RollEvent.Kind
CONTENT_LENGTH = 2000
EVENTS_AT_A_TIME = 50
# So many names of the greatest length, each sign escaped, still fit in one message.
NAMES_IN_A_REQUEST = 6
# Harm is for the player who takes it. A second try tells of itself, and so does its void.
_UNTOLD = (*RollEvent.HARM, Kind.REROLLED, Kind.RESTORED)
_SCENE_WORDS = {
    "start": "The scene starts",
    "round": "Round {round}",
    "end": "The scene ends in round {round}",
}


def next_message(
    campaign_id: int, after: int, up_to: int, singly: bool = False, origin: str = ""
) -> tuple[str, int]:
    """As many new events as fit in one message, or just one, and the revision that this reaches."""
    viewer = Viewer(campaign_id)
    changed = Roll.objects.filter(campaign=campaign_id, revision__gt=after)
    new = RollEvent.objects.filter(roll__in=changed, revision__gt=after, revision__lte=up_to)
    # Where one write made several events, the last tells of them all.
    told = new.exclude(kind__in=_UNTOLD).order_by("revision", "pk")
    events = list(told[:EVENTS_AT_A_TIME])
    if len(events) == EVENTS_AT_A_TIME:
        up_to = events[-1].revision
        events = list(told.filter(revision__lte=up_to))
    rolls = viewer.rolls().prefetch_related("events").in_bulk({event.roll_id for event in events})
    landed = viewer.entries().filter(position__range=(after + 1, up_to)).order_by("position")
    entries = list(landed[:EVENTS_AT_A_TIME])
    if len(entries) == EVENTS_AT_A_TIME:
        up_to = entries[-1].position or up_to
        events = [event for event in events if event.revision <= up_to]
    lines = dict(_requests(viewer, after, up_to, origin)) | dict(_scenes(campaign_id, after, up_to))
    for card in viewer.entry_cards(entries):
        lines[card.position or 0] = _entry(card)
    for event in events:
        lines[event.revision] = _line(viewer, rolls[event.roll_id], event)
    content = ""
    for revision, line in sorted(lines.items()):
        if content and (singly or _length(content + line) > CONTENT_LENGTH):
            return content.strip(), revision - 1
        content += line and f"{line}\n"
    return content.strip(), up_to


def _requests(viewer: Viewer, after: int, up_to: int, origin: str) -> Iterator[tuple[int, str]]:
    """A line for each new request that still waits, with the revision that made it."""
    asked = viewer.requests().filter(roll=None, batch__gt=after, batch__lte=up_to)
    for batch, group in groupby(asked, lambda request: request.batch):
        requests = list(group)
        first = requests[0]
        names = ", ".join(
            f"**{plain(str(one.character))}**" for one in requests[:NAMES_IN_A_REQUEST]
        )
        asks = f"The GM asks {names}"
        if len(requests) > NAMES_IN_A_REQUEST:
            asks = f"The GM asks {names} and others"
        rules = rules_of(first.character.campaign.variant)
        terms = terms_of(first).in_words(rules, knows_difficulty=not first.hide_difficulty)
        # An NPC's roll will hide these numbers.
        terms = "" if all(one.character.npc for one in requests) else terms
        line = " · ".join(filter(None, [asks, plain(first.label), terms]))
        yield batch, line + _awaited(requests, origin, CONTENT_LENGTH - _length(line))


def _awaited(requests: list[RollRequest], origin: str, room: int) -> str:
    """The players who are awaited, with links to their sheets. If room is short, only mentions."""
    theirs = [one for one in requests if one.character.owner_id]
    seats = Membership.objects.filter(campaign=requests[0].character.campaign_id)
    ids = dict(seats.exclude(discord_id="").values_list("user", "discord_id"))
    named, mentions = [], {}
    for asked in theirs:
        name, user = plain(asked.character.player_name), asked.character.owner_id or 0
        if origin:
            # Discord shows the backslashes in a link's text, so the name stays outside it.
            name += f" ([answer](<{origin}{asked.character.get_absolute_url()}?answer={asked.pk}>))"
        if user in ids and user not in mentions:
            mentions[user] = f"<@{ids[user]}>"
            name += f" {mentions[user]}"
        named.append(name)
    whole, short = " · waiting for " + ", ".join(named), ["", *mentions.values()]
    while _length(" ".join(short)) > room and short:
        short.pop()
    return whole if named and _length(whole) <= room else " ".join(short)


def _scenes(campaign_id: int, after: int, up_to: int) -> Iterator[tuple[int, str]]:
    new = SceneEvent.objects.filter(revision__range=(after + 1, up_to), scene__campaign=campaign_id)
    for event in new.select_related("scene"):
        words = _SCENE_WORDS[event.kind].format(round=event.round)
        yield event.revision, f"**{plain(str(event.scene))}** · {words}"


def _entry(card: EntryCard) -> str:
    """Its words without their formatting, as far as one message has room for them."""
    head = f"**{plain(card.name)}**{' · with a picture' if card.picture_id else ''}"
    text = card.plain_text
    while True:
        whole = "\n> ".join([head, *map(plain, filter(None, text.splitlines()))])
        if _length(whole) < CONTENT_LENGTH:
            return whole
        text = Truncator(text).chars(len(text) * 9 // 10)


def _line(viewer: Viewer, roll: Roll, event: RollEvent) -> str:
    card = viewer.card(roll)
    earlier = [one for one in roll.events.all() if one.pk <= event.pk]
    # What happened to a roll while it was secret is told by its reveal.
    was_secret = all(one.kind != Kind.REVEALED for one in earlier)
    if card.secret or (card.visibility != Visibility.PUBLIC and was_secret):
        return ""
    who = f"**{plain(card.character_name)}**"
    about = "".join(f" · {plain(part)}" for part in (card.label, card.what) if part)
    if not viewer.may_tell(roll, event):
        # An NPC's Karma is hidden, but the channel must not be left with the old outcome.
        return f"{who}{about} · now **{card.verdict}**"
    if event.kind not in (Kind.ROLLED, Kind.REVEALED):
        voided = "Second try voided" if card.reroll_of_id else "Voided"
        news = f"{voided}. {event.note}" if event.kind == Kind.VOIDED else event.note
        return f"{who}{about} · {plain(news.strip())}"
    verdict = card.first_verdict if card.spent or card.fumble else card.verdict
    line = f"{who}{about}{_result(card, verdict or card.verdict)}"
    if event.kind == Kind.ROLLED:
        return line
    public = [one for one in earlier if viewer.may_tell(roll, one)]
    return " · ".join([f"Revealed: {line}", *(plain(one.note) for one in _standing(public))])


def _standing(events: list[RollEvent]) -> list[RollEvent]:
    """The spend and the ruling that these events leave in force."""
    karma = [one for one in events if one.kind in (Kind.SPENT, Kind.UNDONE, Kind.VOIDED)]
    rulings = [one for one in events if one.kind == Kind.RULED]
    return [one for one in karma[-1:] if one.kind == Kind.SPENT] + rulings[-1:]


def _result(card: Card, verdict: str) -> str:
    parts = [
        card.aim(plain),
        card.sum_in_words,
        verdict and f"**{verdict}**",
        card.goal,
        card.may_fumble and card.fumble is None and "may be a fumble",
        card.reroll_of_id and "second try",
        card.real_dice and "real dice",
        card.voided and "voided",
    ]
    return "".join(f" · {part}" for part in parts if part)


def plain(text: str) -> str:
    # `allowed_mentions` stops the ping, and the invisible space stops it looking like one.
    return isolated(escaped(text).replace("@", "@\u200b"))


def _length(content: str) -> int:
    """In UTF-16 units, the stricter of the ways that a limit on "characters" can be read."""
    return len(content.encode("utf-16-le")) // 2
