from django.urls import include, path

from benchmarks.baselines import views
from config import urls

baselines = [
    path("floor/<agent_id>", views.floor),
    path("orm/<agent_id>", views.oldest_eligible),
    path("score-everything/<agent_id>", views.score_everything),
]
# Under /api/v1/, so that they skip the same middleware as the API.
urlpatterns = [path("api/v1/baselines/", include(baselines)), *urls.urlpatterns]
