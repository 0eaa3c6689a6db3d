from django.apps import AppConfig


class RoutingConfig(AppConfig):
    name = "routing"

    def ready(self) -> None:
        from routing.dispatch.contract import rankers
        from routing.steps.contract import steps

        steps.discover()
        rankers.discover()
