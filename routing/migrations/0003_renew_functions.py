from importlib.resources import files

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("routing", "0002_functions_and_defaults")]

    operations = [
        migrations.RunSQL([(files("routing") / "sql" / f"{name}.sql").read_text()]) for name in ("claim", "events")
    ]
