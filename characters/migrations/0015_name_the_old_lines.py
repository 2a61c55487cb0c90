from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def name_lines(apps: Any, schema_editor: Any) -> None:
    """Earlier names were not kept, so each line takes its pool's present one."""
    pools = apps.get_model("characters", "Pool").objects.filter(pk=OuterRef("pool"))
    lines = apps.get_model("characters", "LedgerEntry").objects
    lines.update(pool_name=Subquery(pools.order_by().values("name")))


class Migration(migrations.Migration):
    dependencies = [("characters", "0014_whole_past")]

    operations = [migrations.RunPython(name_lines, migrations.RunPython.noop)]
