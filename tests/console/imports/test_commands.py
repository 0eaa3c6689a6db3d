import pytest
from django.core.management import CommandError
from django.db import connection, transaction

from agents.models import Agent
from console.imports.loading import tickets as loading
from routing.models import Event
from routing.tickets import mirror
from tickets.models import Ticket

EXPORT = """Id,Subject,Status,Assignee,Language,Updated,Order
1,Waits,Open,,en,2026-03-01,A7
2,Owned,Open,Ann Lee,en,2026-03-01,
3,Solved,Solved,ann,en,2026-03-01,
4,Parked,On-hold,,en,2026-03-01,
5,Old,Closed,Someone Gone,fr,2026-03-01,
6,French,In Progress,,fr,2026-03-01,
"""


@pytest.fixture
def ann(api):
    api.agent("ann", {"language": ["en"]}, name="Ann Lee", capacity=5)


def test_status_and_assignee_are_honoured(run, api, ann):
    said = run("tickets", EXPORT)
    assert [api.holder(n) for n in range(1, 7)] == [
        ("queued", None),
        ("assigned", "ann"),
        ("completed", "ann"),
        ("paused", None),
        ("completed", None),
        ("queued", None),
    ]
    assert api.read("/tickets/1")["data"] == {"Order": "A7"}
    assert api.read("/tickets/5")["data"] == {"assignee": "Someone Gone"}
    for line in ("Assignee -> agent", "-> kept as data.Order", "6 created", "no agent can take: 1", "language: fr"):
        assert line in said
    assert api.drain("ann") == ["1"]


@pytest.mark.parametrize("options", [(), ("--update",)])
def test_importing_twice_changes_nothing_even_after_routing(run, api, ann, options):
    run("tickets", EXPORT)
    api.drain("ann")
    api.ok("PATCH", "/agents/ann", {"active": False})
    before = list(Ticket.objects.order_by("pk").values()), Event.objects.count()
    assert "6 unchanged" in run("tickets", EXPORT, *options)
    assert (list(Ticket.objects.order_by("pk").values()), Event.objects.count()) == before


def test_update_applies_a_later_export_and_not_an_earlier_one(run, api, ann):
    run("tickets", EXPORT)
    later = EXPORT.replace("Open,Ann Lee,en,2026-03-01", "Solved,Ann Lee,en,2026-03-02")
    assert "Use --update to apply the changes to 1 ticket." in run("tickets", later)
    assert "1 to update" in run("tickets", later, "--update", "--dry-run")
    assert api.holder(2) == ("assigned", "ann")
    assert "1 updated" in run("tickets", later, "--update")
    assert "1 older than stored" in run("tickets", EXPORT, "--update")
    assert api.holder(2) == ("completed", "ann")


def test_an_update_keeps_what_the_file_has_no_column_for(run, api, ann):
    run("tickets", "id,subject,language,type,note\n1,Old,en,billing,x\n")
    run("tickets", "id,subject,language,order\n1,New,hi,7\n", "--update")
    ticket = api.read("/tickets/1")
    assert (ticket["subject"], ticket["attributes"]) == ("New", {"language": "hi", "type": "billing"})
    assert ticket["data"] == {"note": "x", "order": "7"}
    run("tickets", "id,type,note\n1,,\n", "--update")
    ticket = api.read("/tickets/1")
    assert (ticket["subject"], ticket["attributes"], ticket["data"]) == ("New", {"language": "hi"}, {"order": "7"})


def test_a_dry_run_counts_and_changes_nothing(run, ann):
    said = run("tickets", EXPORT, "--dry-run")
    assert "6 to create" in said
    assert "no agent can take: 1" in said
    assert not Ticket.objects.exists()


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Open,bob", "Row 8, column 'Assignee': There is no agent 'bob'"),
        ("Open,gone", "Row 8, column 'Assignee': The agent 'gone' is deactivated"),
        ("Open,Twin", "Several agents are called 'Twin'"),
        ("Assigned,", "Row 8, column 'Status': The status says that someone has"),
        ("Parked,", "--map-value status:Parked=queued"),
    ],
)
def test_a_fault_in_the_last_batch_imports_nothing(run, api, ann, monkeypatch, row, said):
    monkeypatch.setattr(loading, "BATCH", 2)
    api.agent("gone", active=False, name="Twin")
    api.agent("here", name="Twin")
    with pytest.raises(CommandError, match="Nothing was imported") as caught:
        run("tickets", f"{EXPORT}7,Last,{row},en,2026-03-01,\n")
    assert said in str(caught.value)
    assert not Ticket.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_an_interrupted_import_is_finished_by_running_it_again(run, api, ann, monkeypatch):
    def once_only(*args, **kwargs):
        if Ticket.objects.exists():
            raise KeyboardInterrupt
        return real(*args, **kwargs)

    real = mirror.write
    with monkeypatch.context() as patch:
        patch.setattr(loading, "BATCH", 2)
        patch.setattr(mirror, "write", once_only)
        with pytest.raises(CommandError, match="again to finish"):
            run("tickets", EXPORT)
    assert "4 created\n  2 unchanged" in run("tickets", EXPORT)


@pytest.mark.django_db(transaction=True)
def test_batches_keep_the_order_of_the_file_and_may_each_bring_new_categories(run, monkeypatch):
    monkeypatch.setattr(loading, "BATCH", 3)
    rows = [(f"T{40 - n}", f"type-{n // 2}") for n in range(40)]
    run("tickets", "\n".join(map(",".join, [("id", "type"), *rows])))
    assert list(Ticket.objects.order_by("pk").values_list("external_id", "category__labels__type__0")) == rows


@pytest.mark.django_db(transaction=True)
def test_an_import_into_a_table_that_was_small_does_not_read_it_for_every_row(run):
    def rows_scanned():
        cursor.execute("SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'tickets_ticket'")
        return cursor.fetchone()[0]

    def ids(first, last):
        return "\n".join(["id", *map(str, range(first, last))])

    cursor = connection.cursor()
    run("tickets", ids(0, 2))
    cursor.execute("VACUUM ANALYZE tickets_ticket")
    for _ in range(6):  # PostgreSQL settles on one plan after five uses.
        run("tickets", ids(0, 2))
    with transaction.atomic():
        run("tickets", ids(2, 900))
        before = rows_scanned()
        run("tickets", ids(900, 1_800))
        assert rows_scanned() - before < 20_000


def test_options(run, api):
    options = ["--map", "ref=id", "--map-value", "status:Parked=paused", "--null", "?", "--timezone", "Asia/Kolkata"]
    run("tickets", "ref,status,created,language\n1,parked,01/02/2026 10:00,?\n", *options, "--month-first")
    ticket = api.read("/tickets/1")
    assert (ticket["status"], ticket["created_at"][:16], ticket["attributes"]) == ("paused", "2026-01-02T04:30", {})


@pytest.mark.parametrize("option", ["--map=id", "--map-value=x", "--timezone=Mars", "--encoding=x", "--encoding=hex"])
def test_a_bad_option_is_named(run, option):
    with pytest.raises(CommandError, match=option.partition("=")[0]):
        run("tickets", "id\n1\n", option)


def test_a_header_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("tickets", "id,\x1b[2J\n1,x\n")


ROSTER = """id,name,capacity,status,push,active,teams,language,country,limits,data.site
a,Ann,3,away,yes,yes,Night|Day,hi:5|EN,IN,channel:chat=2,Pune
a,,,,,,,en,*,,
b,,,available,,no,day,,,,
"""


def test_imported_agents_are_as_the_api_would_store_them(run, api):
    run("agents", ROSTER)
    skills = [
        {"language": [{"value": "hi", "level": 5}, "EN"], "country": ["IN"]},
        {"language": ["en"], "country": ["*"]},
    ]
    fields = {"name": "Ann", "capacity": 3, "status": "away", "push": True, "teams": ["Night", "Day"]}
    api.agent("a2", *skills, **fields, limits={"channel": {"chat": 2}}, data={"site": "Pune"})
    api.ok("PUT", "/agents/b2", {"active": False, "teams": ["day"]})
    for name in "ab":
        apart = {"id": None, "idle_since": None, "stream_url": None}
        assert api.read(f"/agents/{name}") | apart == api.read(f"/agents/{name}2") | apart
    assert Event.objects.filter(type="agent.created").count() == 4


def test_agents_change_only_with_update(run, api):
    assert "2 to create" in run("agents", ROSTER, "--dry-run")
    assert not Agent.objects.exists()
    run("agents", ROSTER)
    events = Event.objects.count()
    assert "2 unchanged" in run("agents", ROSTER, "--update")
    later = ROSTER.replace("hi:5", "hi:2")
    assert "1 different, but kept" in run("agents", later)
    assert Event.objects.count() == events
    assert "1 updated" in run("agents", later, "--update")
    assert api.read("/agents/a")["skills"][0]["language"][0] == {"value": "hi", "level": 2}


def test_an_update_keeps_the_skills_and_data_that_the_file_has_no_column_for(run, api):
    api.agent("a", {"language": ["en"], "type": ["billing"]}, data={"desk": 4})
    run("agents", "id,language,data.site\na,hi,Pune\n", "--update")
    agent = api.read("/agents/a")
    assert agent["skills"] == [{"language": ["hi"], "type": ["billing"]}]
    assert agent["data"] == {"desk": 4, "site": "Pune"}
    assert "1 unchanged" in run("agents", "id,language,data.site\na,hi,Pune\n", "--update")


def test_an_update_that_cannot_tell_which_skill_set_is_meant_is_refused(run, api):
    api.agent("a", {"language": ["en"], "country": ["US"]}, {"language": ["hi"], "country": ["IN"]})
    with pytest.raises(CommandError, match="differ in 'country'"):
        run("agents", "id,language\na,fr\n", "--update")


def test_a_bad_agents_file_imports_nothing(run, api):
    api.agent("gone", active=False)
    with pytest.raises(CommandError, match="Row 3, column 'status': The agent is deactivated"):
        run("agents", "id,status\nnew,away\ngone,available\n", "--update")
    assert Agent.objects.count() == 1


def test_imported_agents_owe_a_heartbeat_if_their_workflow_asks(run, api):
    api.publish(heartbeat_seconds=60)
    run("agents", "id\na\n")
    assert Agent.objects.get().heartbeat_due_at
