"""The recap as Markdown. It has no tables, since chat apps draw none."""

from collections.abc import Iterator

from characters.prose import as_plain_text
from rolls.markdown import as_text
from rolls.review.recap import Recap
from rolls.review.recap.counts import counted
from rolls.review.recap.story import Event

_SECRET = "**(secret)**"


def recap_markdown(recap: Recap) -> str:
    return "\n".join(_lines(recap)) + "\n"


def _lines(recap: Recap) -> Iterator[str]:
    yield f"# {as_text(recap.campaign.name)}: {as_text(str(recap.session or 'the story so far'))}"
    if recap.session and recap.session.summary:
        yield from ("", *_lines_of(recap.session.summary))
    if recap.events.is_cut:
        yield from ("", "*There is room only for the latest events. The log has the earlier ones.*")
    for event in recap.events.shown:
        yield from ("", *_event(event))
    for heading, lines in _ending(recap):
        if lines:
            yield from ("", f"## {heading}", "", *lines)
    yield from _statistics(recap)


def _lines_of(prose: str) -> list[str]:
    return [f"{as_text(line.strip())}  " for line in as_plain_text(prose).splitlines()]


def _marked(line: str, is_secret: bool = True) -> str:
    return f"{line} {_SECRET}" if is_secret else line


def _event(event: Event) -> list[str]:
    if event.session:
        return [f"## {as_text(str(event.session))}", *_lines_of(event.text)]
    if event.heading:
        return [_marked(f"### {event.heading.markdown}", event.is_secret)]
    if event.entry:
        writer = _marked(f"> **{as_text(event.entry.name)}**", event.is_secret)
        picture = ["*The log has its picture.*"] if event.entry.picture_id else []
        return [f"{writer}  ", *(f"> {line}" for line in _lines_of(event.text) + picture)]
    occasion = [f"**{event.occasion.markdown}**"] if event.occasion else []
    told = " ".join(occasion + [one.markdown for one in event.sentences])
    return [_marked(told, event.is_secret)]


def _ending(recap: Recap) -> Iterator[tuple[str, list[str]]]:
    """Each heading, with its lines."""
    names = [f"- {as_text(name)}" for name in recap.on_stage.shown]
    if recap.on_stage.is_cut:
        names.append("- There is no room for the others.")
    yield "On stage", names
    yield "Counters", [_marked(f"- {it.sentence.markdown}", it.is_secret) for it in recap.counters]
    yield _marked("GMs' notes"), _lines_of(recap.notes)
    changes = [
        f"- {as_text(f'{line.pool.character}: {line.amount:+} {line.pool_name} ({line.reason})')}"
        for line in recap.changes.shown
    ]
    if recap.changes.is_cut:
        changes.insert(0, "- There is room only for the latest. Each ledger has the earlier ones.")
    yield _marked("Awards, wounds and advances"), changes


def _statistics(recap: Recap) -> Iterator[str]:
    yield from ("", "## Who rolled", "")
    yield from (f"{counted(recap.rolls, 'roll')}, not counting voided ones.", "")
    for share in recap.shares:
        highlights = f" ({share.highlights})" if share.highlights else ""
        line = f"- {as_text(share.name)}: {counted(share.rolls, 'roll')}{highlights}"
        yield _marked(line, share.is_secret)
        if used := ", ".join(f"{as_text(name)} ×{count}" for name, count in share.most_used):
            yield f"  - Used most: {used}"
        if share.rolls and share.never_used:
            yield f"  - Never used: {', '.join(map(as_text, share.never_used))}"
    if recap.left_out:
        yield from ("", f"Left out: {', '.join(map(as_text, recap.left_out))}")
        if recap.has_unseen_rolls:
            yield from ("", "Secret rolls do not count here, since who made them is secret too.")
    if recap.accounts:
        yield from ("", _marked("## Karma"), "")
    for account in recap.accounts:
        yield (
            f"- {as_text(str(account.pool.character))}: started with {account.start}, "
            f"earned {account.earned}, from GMs {account.awarded:+}, spent {account.spent}, "
            f"{account.left} left"
        )
        for late in account.late:
            yield f"  - Late, and counted above: {as_text(str(late.entry))}"
