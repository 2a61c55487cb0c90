"""What the channel is told: only what the whole table may see."""

from characters.models import Visibility
from rolls.cards import Card
from rolls.markdown import escaped
from rolls.models import Roll, RollEvent
from rolls.visibility import Viewer

Kind = RollEvent.Kind
CONTENT_LENGTH = 2000
EVENTS_AT_A_TIME = 50


def next_message(campaign_id: int, after: int, up_to: int) -> tuple[str, int]:
    """As many new events as fit in one message, and the revision that this reaches."""
    viewer = Viewer(campaign_id)
    changed = Roll.objects.filter(campaign=campaign_id, revision__gt=after)
    new = RollEvent.objects.filter(roll__in=changed, revision__gt=after, revision__lte=up_to)
    events = list(new.order_by("revision")[:EVENTS_AT_A_TIME])
    rolls = viewer.rolls().in_bulk({event.roll_id for event in events})
    content = ""
    for event in events:
        roll = rolls[event.roll_id]
        if line := _line(viewer.card(roll), event, viewer.may_tell(roll, event)):
            if content and _length(content + line) > CONTENT_LENGTH:
                return content.strip(), event.revision - 1
            content += f"{line}\n"
    return content.strip(), events[-1].revision if len(events) == EVENTS_AT_A_TIME else up_to


def _line(card: Card, event: RollEvent, may_tell: bool) -> str:
    if card.secret:
        return ""
    who = f"**{plain(card.character_name)}**"
    about = "".join(f" · {plain(part)}" for part in (card.label, card.what) if part)
    if not may_tell:
        # An NPC's Karma is hidden, but the channel must not be left with the old outcome.
        return f"{who}{about} · now **{card.verdict}**"
    if event.kind == Kind.REVEALED:
        return f"Revealed: {who}{about}{_result(card, card.verdict)}"
    if event.kind == Kind.ROLLED:
        verdict = card.first_verdict if card.spent or card.fumble else card.verdict
        # A secret roll that was revealed while this waited is told by its reveal.
        public = card.visibility == Visibility.PUBLIC
        return f"{who}{about}{_result(card, verdict or card.verdict)}" if public else ""
    news = f"Voided. {event.note}" if event.kind == Kind.VOIDED else event.note
    return f"{who}{about} · {plain(news.strip())}"


def _result(card: Card, verdict: str) -> str:
    parts = [
        card.defender_name and f"attacks {plain(card.defender_name)}",
        card.sum_in_words,
        verdict and f"**{verdict}**",
        card.goal,
        card.may_fumble and card.fumble is None and "may be a fumble",
        card.real_dice and "real dice",
        card.voided and "voided",
    ]
    return "".join(f" · {part}" for part in parts if part)


def plain(text: str) -> str:
    # `allowed_mentions` stops the ping, and the invisible space stops it looking like one.
    return escaped(text).replace("@", "@\u200b")


def _length(content: str) -> int:
    """In UTF-16 units, the stricter of the ways that a limit on "characters" can be read."""
    return len(content.encode("utf-16-le")) // 2
