from django.urls import path

from api.views import webhooks

WEBHOOK = "webhooks/<text:name>"

urlpatterns = [
    path("webhooks", webhooks.WebhookList.as_view()),
    path(WEBHOOK, webhooks.WebhookDetail.as_view()),
    path(f"{WEBHOOK}/rotate-secret", webhooks.WebhookSecret.as_view()),
    path(f"{WEBHOOK}/deliveries", webhooks.DeliveryList.as_view()),
    path(f"{WEBHOOK}/deliveries/<number:delivery_id>/redeliver", webhooks.Redelivery.as_view()),
]
