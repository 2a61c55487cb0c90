import zlib
from collections.abc import Mapping
from fractions import Fraction

from django import template
from django.http import QueryDict
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join, json_script
from django.utils.safestring import SafeString

from characters.models import Membership, Pool, Tag
from characters.sheets.sheet import Counts, TagRow
from characters.sheets.systems import System
from rolls.cards.entry import EntryCard
from rolls.charts import clock_segments
from rolls.pages.explaining import Explanation
from rolls.pages.figures import figures_by_target, targets_by_choice
from rolls.rules.base import Rules
from rolls.visibility import Viewer

register = template.Library()

_MOST_PIPS = 6
_MOST_HANDOUTS = 200


@register.simple_block_tag(takes_context=True)
def region(context: template.Context, content: SafeString, name: str) -> SafeString:
    """A part of a live page. The page patches it only when its digest has changed."""
    inside = SafeString(content.strip())
    swap = SafeString(' hx-swap-oob="patch"' if context.get("out_of_band") else "")
    digest = zlib.crc32(inside.encode())
    return format_html(
        '<div id="{}" data-digest="{}" tabindex="-1"{}>{}</div>', name, digest, swap, inside
    )


@register.simple_tag
def scripts(names: str) -> SafeString:
    """Modules from static/js. Name all that they import too, or each import costs a round trip."""
    addresses = ([static(f"js/{name}.js")] for name in names.split())
    return format_html_join("", '<script src="{}" type="module"></script>', addresses)


@register.filter
def percent(chance: Fraction | float, places: int = 0) -> str:
    """Never rounds to "certain" or "impossible" what is neither."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    least, value = 10.0**-places, round(float(chance) * 100, places)
    if value < least:
        return f"<{least:.{places}f}%"
    return f">{100 - least:.{places}f}%" if value >= 100 else f"{value:.{places}f}%"


@register.filter
def gauge(pool: Pool) -> SafeString:
    """A pool at a glance: a box for each point of a small one, and figures for any other."""
    if pool.maximum is None:
        return format_html("<b>{}</b>", pool.balance)
    if not 0 < pool.maximum <= _MOST_PIPS:
        return format_html("<span><b>{}</b>/{}</span>", pool.balance, pool.maximum)
    boxes = '<i class="on"></i>' * pool.balance + "<i></i>" * (pool.maximum - pool.balance)
    return format_html(
        '<span class="pips{}" role="img" aria-label="{} of {}">{}</span>',
        " left" if pool.counts == Counts.DOWN else "",
        pool.balance,
        pool.maximum,
        SafeString(boxes),
    )


@register.filter
def clock(counter: Pool) -> list[tuple[str, bool]]:
    """Each segment's path, and whether it is filled."""
    segments = enumerate(clock_segments(counter.maximum or 0))
    return [(path, place < counter.balance) for place, path in segments]


@register.simple_tag
def waiting_hits(member: Membership) -> int:
    scene = member.campaign.scene_id
    return Viewer.of(member).hits(scene).count() if scene else 0


@register.simple_tag
def handouts(member: Membership) -> list[EntryCard]:
    """Those not shown yet. Prepare is a page of `characters`, which knows of no entries."""
    viewer = Viewer.of(member)
    return viewer.entry_cards(
        viewer.entries().filter(position=None).order_by("pk")[:_MOST_HANDOUTS]
    )


@register.filter
def effect(tag: Tag | TagRow, system: System) -> str:
    return (tag.as_row() if isinstance(tag, Tag) else tag).effect(system)


@register.filter
def modifier_words(modifier: int, system: System) -> str:
    return system.modifier_words(modifier)


@register.simple_tag
def figures_table(rules: Rules) -> str:
    """The table from which choices.js fills in the roll buttons."""
    figures = [[goal, percent(chance)] for goal, chance in figures_by_target(rules).values()]
    table = {"ladder": rules.ladder, "targets": targets_by_choice(rules), "figures": figures}
    return json_script(table, "figures")


register.filter("explained", lambda card: Explanation(card).text)


@register.filter
def of(by_id: Mapping[int, object], pk: int) -> object:
    return by_id.get(pk, "")


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


@register.simple_tag(takes_context=True)
def tab(
    context: template.Context,
    text: str,
    route: str,
    *args: int,
    also: str = "",
    query: QueryDict | str | None = None,
) -> SafeString:
    """A link that is marked as current on its own route, and on those in `also`."""
    # The page for a fault of the server's is drawn with no request.
    match = getattr(context.get("request"), "resolver_match", None)
    current = match and match.url_name in (route, *also.split())
    url = reverse(route, args=args, query=QueryDict(query) if isinstance(query, str) else query)
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", text
    )
