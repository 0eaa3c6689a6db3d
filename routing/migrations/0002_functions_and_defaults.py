import json
from importlib.resources import files

from django.db import migrations
from django.utils import timezone

from routing.workflows.definition import DEFAULT_NAME, DEFAULT_WORKFLOW
from tickets.vocabulary import DEFAULT_VOCABULARY


def install_defaults(apps, schema_editor=None):
    apps.get_model("tickets", "Revision").objects.create(id=1)
    for name, kind in DEFAULT_VOCABULARY.kinds.items():
        apps.get_model("tickets", "Attribute").objects.create(name=name, **kind._asdict())
    workflow = apps.get_model("routing", "Workflow").objects.create(name=DEFAULT_NAME)
    workflow.published = workflow.versions.create(
        number=1,
        source=json.dumps(DEFAULT_WORKFLOW, indent=2) + "\n",
        author="router",
        note="The default workflow",
        saved_at=timezone.now(),
    )
    workflow.save()


class Migration(migrations.Migration):
    dependencies = [("routing", "0001_initial")]

    operations = [
        *(
            migrations.RunSQL([(files("routing") / "sql" / f"{name}.sql").read_text()])
            for name in ("storage", "fetch", "claim", "events")
        ),
        migrations.RunPython(install_defaults),
    ]
