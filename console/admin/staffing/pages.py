"""Pages that an action answers with."""

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, QueryDict
from django.template.response import TemplateResponse

_SELECTION = ("action", "index", "select_across", ACTION_CHECKBOX_NAME)


def page(model_admin: admin.ModelAdmin, request: HttpRequest, template: str, **context: object) -> TemplateResponse:
    frame = {**model_admin.admin_site.each_context(request), "opts": model_admin.opts}
    return TemplateResponse(request, f"console/staffing/{template}", frame | context)


def confirm(
    model_admin: admin.ModelAdmin,
    request: HttpRequest,
    title: str,
    text: str,
    button: str,
    form: forms.Form | None = None,
) -> TemplateResponse:
    """Asks first. Its button sends the same action and selection again."""
    selection = [(name, value) for name in _SELECTION for value in request.POST.getlist(name)]
    return page(
        model_admin, request, "confirm.html", title=title, text=text, button=button, form=form, selection=selection
    )


def confirmed_data(request: HttpRequest) -> QueryDict | None:
    return request.POST if "confirmed" in request.POST else None
