"""Opening an admin form and sending it back, as a browser would."""

import json
from html.parser import HTMLParser

from django.urls import reverse

from agents.models import Agent


def url(name, *args, **query):
    return reverse(f"admin:{name}", args=args, query=query)


def agent_url(agent_id):
    return url("agents_agent_change", Agent.objects.get(external_id=agent_id).pk)


def picked(**values):
    return {name: [{"value": value, "level": None} for value in held] for name, held in values.items()}


class OpenForm(HTMLParser):
    def __init__(self, client, path):
        super().__init__()
        self.client, self.path, self.values = client, path, {}
        response = client.get(path)
        assert response.status_code == 200
        self.feed(response.text[response.text.index('_form" ') :].partition("</form>")[0])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and "name" in attrs and ("checked" in attrs or attrs["type"] not in ("checkbox", "radio")):
            self.values[attrs["name"]] = attrs.get("value", "on" if "checked" in attrs else "")
        elif tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = attrs["value"]

    def rows(self, name):
        return json.loads(self.values[name])

    def send(self, **changes):
        """None unticks a box."""
        values = self.values | {k: json.dumps(v) if isinstance(v, list) else v for k, v in changes.items()}
        return self.client.post(self.path, {name: value for name, value in values.items() if value is not None})

    def save(self, **changes):
        response = self.send(**changes)
        assert response.status_code == 302, response.context["adminform"].form.errors

    def errors(self, **changes):
        response = self.send(**changes)
        assert response.status_code == 200
        return {name: " ".join(messages) for name, messages in response.context["adminform"].form.errors.items()}


def act(client, action, *agent_ids, **more):
    selected = Agent.objects.filter(external_id__in=agent_ids).values_list("pk", flat=True)
    data = {"action": action, "_selected_action": list(selected), **more}
    return client.post(url("agents_agent_changelist"), data, follow=True)


def messages(response):
    return " ".join(map(str, response.context["messages"]))
