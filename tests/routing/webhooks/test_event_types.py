import re

from config.stack import PROJECT_ROOT
from routing.events.types import check_pattern, matches

WRITTEN = re.compile(r"""(?:record\(|events\.append\(\(|"type":|VALUES \()\s*["']([a-z]+\.[a-z_]+)["']""")


def test_every_type_that_the_source_writes_can_be_chosen():
    sources = [path for top in ("api", "console", "routing") for path in (PROJECT_ROOT / top).rglob("*")]
    types = {name for path in sources if path.suffix in (".py", ".sql") for name in WRITTEN.findall(path.read_text())}

    assert {"ticket.paused", "token.revoked", "ticket.deadline_missed"} <= types
    for name in types:
        check_pattern(name)


def test_a_star_stands_for_one_family():
    assert matches("custom.vip.gold", ["custom.*"])
    assert not matches("ticket.completed", ["assignment.*", "ticket.created"])
    assert matches("ticket.completed", [])
