from django.urls import path, re_path

from console.desk import access, views
from routing.models import Outcome

ASSIGNMENT = r"^assignments/(?P<pk>[0-9]{1,18})"

app_name = "desk"
urlpatterns = [
    path("", views.Desk.as_view(), name="home"),
    path("refresh/", views.Refresh.as_view(), name="refresh"),
    path("stream/", views.StreamAddress.as_view(), name="stream"),
    path("status/", views.SetStatus.as_view(), name="status"),
    path("next/", views.TakeNext.as_view(), name="next"),
    re_path(f"{ASSIGNMENT}/accept/$", views.Accept.as_view(), name="accept"),
    re_path(f"{ASSIGNMENT}/decline/$", views.Conclude.as_view(outcome=Outcome.DECLINED), name="decline"),
    re_path(f"{ASSIGNMENT}/complete/$", views.Conclude.as_view(outcome=Outcome.COMPLETED), name="complete"),
    re_path(f"{ASSIGNMENT}/release/$", views.Conclude.as_view(outcome=Outcome.RELEASED), name="release"),
    path("login/", access.Login.as_view(), name="login"),
    path("logout/", access.Logout.as_view(), name="logout"),
    path("join/<uidb64>/<token>/", access.Join.as_view(), name="join"),
]
