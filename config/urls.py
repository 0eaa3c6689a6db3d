from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from api.views import health

urlpatterns = [
    path("api/v1/", include("api.urls")),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", health.Metrics.as_view()),
    path("desk/", include("console.desk.urls")),
    path("admin/", admin.site.urls),
    path("", RedirectView.as_view(pattern_name="admin:index")),
]

handler500 = "config.connections.server_error"
