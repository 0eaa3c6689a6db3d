from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.html import format_html

from console.actors import actor_of
from console.admin.base import badge
from console.admin.staffing.attribute_form import AttributeForm
from console.admin.staffing.editing import ServiceAdmin
from console.admin.staffing.suggestions import suggest_values
from routing.attributes import delete_attribute
from tickets.models import Attribute


@admin.register(Attribute)
class AttributeAdmin(ServiceAdmin):
    service_form = AttributeForm
    empty_icon = "sell"
    empty_text = "Attributes, such as language or country, are what tickets are routed by."

    list_display = ("attribute", "use", "values_on_a_ticket", "known_values", "aliases", "response_targets")

    def get_urls(self) -> list[URLPattern]:
        suggest = path("suggest/", self.admin_site.admin_view(suggest_values), name="suggest_values")
        return [suggest, *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Attribute]:
        return Attribute.objects.order_by("pk").annotate(
            value_count=Count("values", filter=Q(values__alias_of=None)),
            alias_count=Count("values__alias_of"),
            target_count=Count("values__response_seconds"),
        )

    def get_deleted_objects(self, attributes: list[Any], request: HttpRequest) -> tuple[list, dict, set, list]:
        effects = [
            f"Its known values ({attributes[0].value_count:,}), aliases and response targets are deleted.",
            "Skill sets and limits lose it.",
            "A new ticket that still names it is refused.",
        ]
        return effects, {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Attribute) -> None:
        delete_attribute(obj.name, actor_of(request))

    @admin.display(ordering="name")
    def attribute(self, attribute: Attribute) -> str:
        return format_html('<span class="tr-strong">{}</span>', attribute)

    @admin.display(ordering="matched")
    def use(self, attribute: Attribute) -> str:
        return badge("Matched against skills", "accent") if attribute.matched else badge("Informs only")

    def values_on_a_ticket(self, attribute: Attribute) -> str:
        return "Several" if attribute.multiple else "One"

    def known_values(self, attribute: Any) -> str:
        return f"{attribute.value_count:,}"

    def aliases(self, attribute: Any) -> str:
        return f"{attribute.alias_count:,}"

    def response_targets(self, attribute: Any) -> str:
        return f"{attribute.target_count:,}"
