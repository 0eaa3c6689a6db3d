import json
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.functional import cached_property
from django.utils.text import Truncator, capfirst

from console.admin.base import RouterAdmin, badge
from routing.webhooks import outbox
from routing.webhooks.models import Delivery, Status
from routing.webhooks.transport import Attempt

MOST_LISTED = 10_000


class Newest(Paginator):
    @cached_property
    def count(self) -> int:
        """Counting a whole log would take longer than showing a page of it."""
        return self.object_list[:MOST_LISTED].count()  # type: ignore[attr-defined,no-any-return]


@admin.register(Delivery)
class DeliveryAdmin(RouterAdmin):
    list_display = ("event_type", "about", "endpoint", "state", "attempts", "last_answer", "created")
    empty_icon = "outbox"
    empty_text = "Each event sent to a webhook is listed here, with the answer it got."
    list_filter = ("endpoint", "status")
    list_select_related = ("endpoint",)
    search_fields = ("lane",)
    search_help_text = "A ticket's or agent's id"
    sortable_by = ()
    paginator = Newest
    actions = ("redeliver",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Delivery | None = None) -> bool:
        """Deleting the first of a lane would leave those behind it waiting for ever."""
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return Delivery.objects.defer("body")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if wanted := search_term.strip():
            queryset = queryset.filter(lane__in=[outbox.lane_of(ticket=wanted), outbox.lane_of(agent=wanted)])
        return queryset, False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request) or (
            request.method == "POST" and not self.has_change_permission(request)
        ):
            raise PermissionDenied
        if (delivery := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            self.redeliver(request, Delivery.objects.filter(pk=delivery.pk))
            return redirect("admin:webhooks_delivery_changelist")
        context = {
            **self.admin_site.each_context(request),
            "title": str(delivery),
            "opts": self.opts,
            "original": delivery,
            "state": self.state(delivery),
            "attempts": [Attempt.model_validate(entry) for entry in reversed(delivery.log)],
            "payload": json.dumps(json.loads(delivery.body), indent=2, ensure_ascii=False),
            "may_redeliver": self.has_change_permission(request),
        }
        return render(request, "admin/webhooks/delivery.html", context)

    @admin.action(description="Send again, or retry now", permissions=["change"])
    def redeliver(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> None:
        count = outbox.redeliver(queryset, timezone.now())
        messages.success(request, f"{count:,} will be sent as soon as the earlier events of their tickets have gone.")

    def about(self, delivery: Delivery) -> str:
        return capfirst(delivery.lane)

    @admin.display(description="Status")
    def state(self, delivery: Delivery) -> str:
        if delivery.status != Status.PENDING:
            return badge(delivery.get_status_display(), "good" if delivery.status == Status.DELIVERED else "bad")
        if delivery.due_at is None:
            return badge("In line")
        return badge("Retrying", "warn") if delivery.log else badge("Sending", "accent")

    def created(self, delivery: Delivery) -> str:
        return date_format(timezone.localtime(delivery.created_at), "j M, H:i:s")

    def last_answer(self, delivery: Delivery) -> str:
        if not delivery.log:
            return "–"
        attempt = Attempt.model_validate(delivery.log[-1])
        return f"HTTP {attempt.status_code}" if attempt.status_code else Truncator(attempt.error).chars(40)
