"""Getting in and out of the desk."""

from typing import Any

from django.contrib.auth import views as auth
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy

from agents.inputs import AgentInput
from console.actors import actor_of
from console.desk.invitations import TOKENS, agent_of
from routing import staffing


class LoginForm(AuthenticationForm):
    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if not agent_of(user):
            raise ValidationError("This login belongs to no active agent. Ask your team lead for an invitation.")


class Login(auth.LoginView):
    template_name = "desk/login.html"
    form_class = LoginForm
    next_page = "desk:home"


class Logout(auth.LogoutView):
    next_page = "desk:login"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if agent := agent_of(request.user):
            staffing.save_agent(agent.external_id, AgentInput(status="offline"), actor_of(request), create=False)
        return super().post(request, *args, **kwargs)


class Join(auth.PasswordResetConfirmView):
    template_name = "desk/join.html"
    token_generator = TOKENS
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("desk:home")
