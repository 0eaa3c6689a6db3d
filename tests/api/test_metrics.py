import json
import re

import yaml
from prometheus_client.parser import text_string_to_metric_families

from config.stack import PROJECT_ROOT
from config.stack.system import wait_until
from tests.helpers import AGE

MONITORING = PROJECT_ROOT / "deploy" / "monitoring"


def scrape(api):
    return [sample for family in text_string_to_metric_families(api.get("/metrics").text) for sample in family.samples]


def total(samples, name, **labels):
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_metrics_add_up_across_web_and_workers_and_no_label_comes_from_a_ticket(api, live_web, live_worker):
    api = api.over(live_web)
    api.agent("secret-agent", {"language": ["en"]}, capacity=20)
    for number in range(12):
        api.ticket(f"secret-{number}", age=100, language="en" if number else "secret")
    for _ in range(8):
        api.next("secret-agent")
    api.post("/agents/secret-agent/next", headers={"Prefer": "respond-async"})
    api.get("/secret/route")
    assert wait_until(lambda: total(scrape(api), "router_step_seconds_count", step="assign") == 9, 30)
    assert wait_until(lambda: total(scrape(api), "router_backlog_tickets") == 3, 30)

    samples = scrape(api)
    assert total(samples, "router_unroutable_tickets", reason="no_skill") == 1
    assert total(samples, "router_oldest_wait_seconds") >= 100
    assert "secret" not in str(samples)


def test_the_dashboard_and_the_alerts_use_only_metrics_and_labels_that_are_served(api):
    api.agent("a")
    api.ticket("t")
    api.publish(
        scorers=[AGE, {"scorer": "remote", "task": "no.one", "queue": "no-one", "timeout_ms": 1, "required": True}]
    )
    assert api.post("/agents/a/next").status_code == 503
    api.publish()
    api.next("a")
    served = {sample.name: sample.labels.keys() for sample in scrape(api)}

    (group,) = yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"]
    panels = json.loads((MONITORING / "grafana.json").read_text())["panels"]
    for query in [*group["rules"], *(target for panel in panels for target in panel["targets"])]:
        (name,) = set(re.findall(r"router_\w+", query["expr"]))
        grouped = re.findall(r"\w+", " ".join(re.findall(r"by \(([^)]*)\)", query["expr"])))
        assert {*grouped, *re.findall(r"(\w+)(?:=~|!=)", query["expr"])} <= served[name], query["expr"]
