"""The rows of a spreadsheet's preview. A template takes ten times as long over a thousand."""

from html import escape

from django import template
from django.utils.safestring import SafeString

from characters.actions.cast import Plan
from characters.paste.table import Column, Role, Table
from characters.text import isolated
from characters.web.pacing import give_way

_SHOWN_LENGTH = 80
_MOST_CHANGES_NAMED = 6
_STATUSES = {"new": "new", "changed": "changed", "same": "the same", "faulty": "problem"}

register = template.Library()


@register.simple_tag
def table_rows(table: Table, plans: list[Plan]) -> SafeString:
    """Those that need a look come first."""
    in_order = sorted(plans, key=lambda plan: (plan.status != "faulty", plan.status != "changed"))
    return SafeString("".join(_row(table, plan) for plan in in_order))


def _row(table: Table, plan: Plan) -> str:
    give_way()
    changes = escape(", ".join(map(isolated, plan.changes[:_MOST_CHANGES_NAMED])))
    more = "…" if len(plan.changes) > _MOST_CHANGES_NAMED else ""
    status = f'<span class="mark">{_STATUSES[plan.status]}</span>'
    head = f'{plan.row.number} {status} <small translate="no">{changes}{more}</small>'
    cells = "".join(_cell(column, plan) for column in table.columns)
    return f'<tr><th scope="row">{head}</th>{cells}</tr>'


def _cell(column: Column, plan: Plan) -> str:
    text = plan.row.cells.get(column.place, "")
    shown = escape(f"{text[:_SHOWN_LENGTH]}…" if len(text) > _SHOWN_LENGTH else text)
    problems, warnings = (
        [told for place, told in remarks if place == column.place]
        for remarks in (plan.draft.problems, plan.draft.warnings)
    )
    told = "".join(
        f'<small class="line">{escape(one[:200])}</small>' for one in problems + warnings
    )
    kind = "faulty" if problems else "muted" if column.role is Role.SKIP else ""
    return f'<td class="{kind}"><bdi translate="no">{shown}</bdi>{told}</td>'
