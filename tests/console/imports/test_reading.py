"""No test here has a database: the simulator reads files without one."""

import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.inputs import stored
from console.imports import cells, limits
from console.imports.agents import AgentFile
from console.imports.columns import Field
from console.imports.options import Options
from console.imports.shifts import read_shifts
from console.imports.tickets import TicketFile
from tickets.errors import Invalid
from tickets.vocabulary import DEFAULT_VOCABULARY

CLEAN = "id,subject,created_at,language\n1,Café crème,2026-03-14 09:30,fr\n2,Größe,2026-03-02 17:05,de\n"


def tickets(path, **options):
    return [row.ticket for row in TicketFile(path, DEFAULT_VOCABULARY, Options(**options)).rows()]


def agents(path, **options):
    return AgentFile(path, DEFAULT_VOCABULARY, Options(**options)).read()


def refusal(read, path, **options):
    with pytest.raises(Invalid) as caught:
        read(path, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,,\n", ",,\n")),
        "Open tickets, March\nStatus,Open\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + CLEAN,
        CLEAN.replace("\n1,", "\n1.0,"),
        CLEAN.replace("id,subject,created_at,language", " ID ,SUBJECT,Created At,Language"),
        CLEAN.replace("id,subject,created_at,language", "Issue key,Summary,Created,Custom field (Language)"),
        CLEAN.replace("id,subject,created_at", "number,short_description,opened_at"),
        [
            ["Export"],
            [],
            ["id", "subject", "created_at", "language"],
            [1, "Café crème", datetime.fromisoformat("2026-03-14 09:30"), "fr"],
            [2.0, "Größe", datetime.fromisoformat("2026-03-02 17:05"), "de"],
        ],
    ],
    ids=lambda content: "",
)
def test_files_as_people_save_them_read_like_a_clean_one(save, content):
    read = tickets(save(content))
    assert read == tickets(save(CLEAN))
    assert [(ticket.id, ticket.subject) for ticket in read] == [("1", "Café crème"), ("2", "Größe")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(save, encoding):
    filler = "".join(f"{n},{'plain ' * 300}\n" for n in range(700))
    assert tickets(save(f"id,subject\n{filler}last,Crème brûlée\n", encoding))[-1].subject == "Crème brûlée"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("subject", ["€5", "½ ©®™", "é"])
def test_a_few_odd_characters_are_enough(save, encoding, subject):
    assert tickets(save(f"id,subject\n1,{subject}\n", encoding))[0].subject == subject


def test_another_encoding_must_be_named(save):
    assert "--encoding" in refusal(tickets, save("id,subject\n1,Привет\n", "cp1251"))
    assert tickets(save("id,subject\n1,支払い\n", "cp932"), encoding="cp932")[0].subject == "支払い"


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("24-04-2023 16:00", "2023-04-24 16:00"),
        ("02-28-2025 12:35:37", "2025-02-28 12:35:37"),
        ("3/17/2025 6:04", "2025-03-17 06:04"),
        ("29/2/2016 01:16", "2016-02-29 01:16"),
        ("21/Nov/26 3:45 PM", "2026-11-21 15:45"),
        ("21/Nov/26 12:05 AM", "2026-11-21 00:05"),
        ("2012/10/09 14:50:17.000", "2012-10-09 14:50:17"),
        ("2026-03-01T09:30:00+05:30", "2026-03-01 04:00"),
        ("2026-03-01 09:30:00 -0330", "2026-03-01 13:00"),
        ("Sun, 01 Mar 2026 09:30:00 GMT", "2026-03-01 09:30"),
        ("March 1st, 2026 at 9:30 pm", "2026-03-01 21:30"),
        ("14.03.2026", "2026-03-14 00:00"),
        ("5/5/2026", "2026-05-05 00:00"),
    ],
)
def test_date_spellings(save, text, moment):
    (ticket,) = tickets(save(f'id,created_at\n1,"{text}"\n'))
    assert ticket.created_at == datetime.fromisoformat(moment).replace(tzinfo=UTC)


def test_the_order_is_decided_once_a_column(save):
    first, _ = tickets(save("id,created_at,due_at\n1,01/02/2026,01/02/2026\n2,13/02/2026,02/13/2026\n"))
    assert (first.created_at.month, first.due_at.month) == (2, 1)
    mixed = refusal(tickets, save("id,created_at\n1,13/02/2026\n2,02/13/2026\n"))
    assert mixed.startswith("Row 3, column 'created_at'")
    assert "day first, as '13/02/2026' in row 2 shows" in mixed


def test_an_ambiguous_column_is_a_question(save):
    path = save("id,created_at\n1,01/02/2026\n")
    assert "may be 1 February 2026 or 2 January 2026" in refusal(tickets, path)
    assert [tickets(path, day_first=order)[0].created_at.month for order in (True, False)] == [2, 1]


def test_the_zone_applies_to_times_that_name_none(save):
    path = save("id,created_at\n1,2026-07-01 12:00\n2,2026-07-01T12:00Z\n3,2026-10-25 02:30 CET\n")
    assert [t.created_at.hour for t in tickets(path, zone=ZoneInfo("Europe/Berlin"))] == [10, 12, 1]
    assert "--timezone" in refusal(tickets, path)


def test_repeated_headers_and_bars_give_several_values(save):
    (ticket,) = tickets(save("Issue id,Issue key,Segment,Segment,Labels,Labels\n7,A-1,vip|new,eats,x,y\n"))
    assert (ticket.id, ticket.attributes) == ("A-1", {"segment": ["vip", "new", "eats"]})
    assert ticket.data == {"Issue id": "7", "Labels": ["x", "y"]}


def test_mappings_and_nulls(save):
    (ticket,) = tickets(
        save("ref,id,kind,country,language,secret\nR1,9,Pay,?,,x\n"),
        columns={"REF": "id", "kind": "type", "secret": "ignore"},
        values={("type", "pay"): "billing", ("language", ""): "en"},
        nulls=("?",),
    )
    assert (ticket.id, ticket.data) == ("R1", {"id": "9"})
    assert ticket.attributes == {"type": ["billing"], "language": ["en"]}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "The file is empty"),
        ("ref,subject\n1,x\n", "--map COLUMN=id"),
        ("id,subject\n\n,x\n", "Row 3, column 'id': The cell is empty"),
        ("id,subject\n1,x\n1,y\n", "Row 3, column 'id': The id '1' is in row 2 too"),
        ("id\n1.23457E+15\n", "rounded"),
        ([["id"], [12345678901234567]], "rounded"),
        ("id\na/b\n", "Row 2, column 'id': An id is part of a URL"),
        ("id,subject\n1,a,b\n", "Row 2: It has more cells"),
        ('id,subject\n1,"open\n2,x\n', "Row 2: A quotation mark"),
        ("id,subject\n1,x\nExported by Ann\n", "Row 3: 'Exported by Ann' looks like a note"),
        ("```csv\nid,subject\n1,x\n```\n", "Row 4: '```' looks like a note"),
        ("id,created_at\n1,46082.39\n", "Format the column as dates"),
        ("id,Language\n1,en|fr\n", "Row 2, column 'Language': This attribute takes one value"),
        ("id,note\n1,a\x00b\n", "Row 2, column 'note': Text cannot contain the NUL"),
        ("id,created_at\n1,March 2026\n", "is not a date"),
        ("id,created_at\n1,0001-01-01 00:00\n", "within 100 years"),
        ("id,State\n1,Parked here\n", "--map-value 'status:Parked here=queued'"),
        ("id,status\n" + "".join(f"{n},Odd\n" for n in range(99)) + "z,Rare\n", "status:Rare=queued"),
        ("id,status\n1,Odd\n2,Odd\n", "Row 2, column 'status', and 1 more like it"),
        ({"A": [["id"], [1]], "B": [["id"], [2]]}, "--sheet"),
        (b"PK\x03\x04 and no more", "The workbook cannot be read"),
        ("id\n" + "x" * (limits.LINE_LENGTH + 1), "a line has more than"),
        ("id,created_at\n" + "".join(f"{n},soon {n}\n" for n in range(99)), "Stopped looking after 20"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_names_the_place_and_the_cause(save, content, said):
    assert said in refusal(tickets, save(content))


def test_a_mapping_that_fits_nothing_is_a_fault_unless_options_are_shared(save):
    path = save("id\n1\n")
    assert "no column 'kind'" in refusal(tickets, path, columns={"kind": "type"})
    assert "Did you mean 'type'" in refusal(tickets, path, columns={"id": "typo"})
    assert tickets(path, columns={"kind": "type"}, values={("type", "a"): "b"}, shared=True)[0].id == "1"


def test_limits(save, tmp_path, monkeypatch):
    assert "more than 10 rows" in refusal(tickets, save("id\n" + "1\n" * 100), most_rows=10)
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "id", "far"
    workbook.save(tmp_path / "sparse.xlsx")
    assert "Cell limit" in refusal(tickets, tmp_path / "sparse.xlsx")
    monkeypatch.setattr(limits, "WORKBOOK_MEMORY_BYTES", 100 * 2**20)
    del workbook.active["XFD1048576"]
    workbook.active["Z400000"] = "far"
    workbook.save(tmp_path / "sparse.xlsx")
    assert "100 MB of memory" in refusal(tickets, tmp_path / "sparse.xlsx")
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    assert "unpacks to over 1 MB" in refusal(tickets, tmp_path / "packed.xlsx")


def test_an_agents_rows_are_their_skill_sets(save):
    text = "id,capacity,teams,Languages,country,limits\na,3,Day,hi:5|en,IN,channel:chat=2\na,,Night,en:4,*,\n"
    agent = agents(save(text))["a"]
    assert (agent.capacity, agent.teams, agent.limits) == (3, ["Day", "Night"], {"channel": {"chat": 2}})
    assert list(map(stored, agent.skills)) == [
        {"language": {"hi": 5, "en": None}, "country": {"IN": None}},
        {"language": {"en": 4}, "country": {"*": None}},
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("id,langauge\na,en\n", "Did you mean 'language'"),
        ("id,\na,en\n", "no header"),
        ("id,language\na,en:7\n", "Row 2, column 'language': The level"),
        ("id,capacity\na,2\na,3\n", "Row 3, column 'capacity': An earlier row"),
        ("id,capacity\na,2.5\n", "not a whole number"),
        ("id,capacity\na,99999999\n", "Row 2, column 'capacity'"),
        ("id,limits\na,chanel:chat=2\n", "Unknown attribute"),
    ],
)
def test_a_bad_agents_file(save, content, said):
    assert said in refusal(agents, save(content))


def test_what_the_simulator_reads(save):
    staff = AgentFile(save("id,Site\na,Pune\n"), DEFAULT_VOCABULARY, Options(), new_attributes=True)
    assert stored(staff.read()["a"].skills[0]) == {"site": {"Pune": None}}
    extra = [Field("handle_seconds", cells.seconds, required=True)]
    (row,) = TicketFile(save("id,site,Handle seconds\n1,Pune,0:01:30\n"), staff.vocabulary, Options(), extra).rows()
    assert (row.ticket.attributes, row.ticket.data, row.values["handle_seconds"]) == ({"site": ["Pune"]}, {}, 90)
    shifts = save("agent,start,end\na,13/1/2026 9:00,13/1/2026 17:00\n")
    (shift,) = read_shifts(shifts, {"a"}, Options())
    assert shift.end - shift.start == timedelta(hours=8)
    with pytest.raises(Invalid, match="no agent 'a'"):
        read_shifts(shifts, set(), Options())


SUBJECTS = st.text('ab é日,;|\t"\n=', max_size=12).map(str.strip)
MOMENTS = st.integers(0, 10**7).map(lambda minutes: datetime(2010, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes))
SPELLINGS = ["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d/%b/%y %I:%M %p", "%Y/%m/%d %H:%M:%S.000"]


@given(
    st.lists(st.tuples(SUBJECTS, MOMENTS), max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(SPELLINGS),
)
def test_whatever_is_exported_is_read_back(tmp_path_factory, rows, separator, encoding, spelling):
    rows = [*rows, ("last", datetime(2026, 1, 31, tzinfo=UTC))]
    text = io.StringIO()
    body = [(n, subject, f"{moment:{spelling}}") for n, (subject, moment) in enumerate(rows)]
    csv.writer(text, delimiter=separator).writerows([["Report"], ["Id", "Subject", "Created"], *body])
    path = tmp_path_factory.getbasetemp() / "exported"
    path.write_bytes(text.getvalue().encode(encoding))
    assert [(ticket.subject, ticket.created_at) for ticket in tickets(path)] == rows


DAMAGE = st.lists(st.tuples(st.integers(0, 120), st.binary(max_size=3) | st.sampled_from([b'"', b",", b"|", b"\n"])))


@given(DAMAGE, st.sampled_from([(tickets, CLEAN), (agents, "id,capacity,language,limits\na,2,en:4|hi,type:x=1\n")]))
def test_a_damaged_file_is_read_or_refused_with_a_cause(tmp_path_factory, damage, sample):
    read, content = sample[0], bytearray(sample[1].encode())
    for at, new in damage:
        content[at : at + 1] = new
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content)
    try:
        outcomes = read(path)
    except Invalid as error:
        outcomes = [fault.message for fault in error.faults] or [""]
    assert all(outcomes)
