from django.urls import path

from console.desk import access

app_name = "desk"
urlpatterns = [
    path("login/", access.Login.as_view(), name="login"),
    path("logout/", access.Logout.as_view(), name="logout"),
    path("join/<uidb64>/<token>/", access.Join.as_view(), name="join"),
]
