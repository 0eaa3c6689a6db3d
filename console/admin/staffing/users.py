"""Django's users and groups, in the theme."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import Count, ManyToManyField, QuerySet
from django.http import HttpRequest
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from console.admin.base import RouterAdmin, badge, badges
from console.operations.wording import moment
from console.permissions import GROUPS

admin.site.unregister([User, Group])


class StaffCreationForm(UserCreationForm):
    def save(self, commit: bool = True) -> User:
        self.instance.is_staff = True  # Agents' logins, which are not, come from the agent list.
        user: User = super().save(commit)
        return user


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, RouterAdmin):
    form = UserChangeForm
    add_form = StaffCreationForm
    change_password_form = AdminPasswordChangeForm
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "groups")}),)
    filter_horizontal = ("user_permissions",)
    readonly_fields = ("last_login", "date_joined")
    list_display = ("username", "first_name", "last_name", "access", "logged_in")
    search_help_text = "Search by name or email"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).select_related("agent").prefetch_related("groups")

    def formfield_for_manytomany(self, db_field: ManyToManyField, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            return db_field.formfield(widget=UnfoldAdminCheckboxSelectMultipleWidget, help_text="")
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    @admin.display(description="Last login", ordering="last_login")
    def logged_in(self, user: User) -> str | None:
        return moment(user.last_login) if user.last_login else None

    def access(self, user: User) -> str:
        if not user.is_active:
            return badge("Inactive", "bad")
        roles = ["Superuser"] if user.is_superuser else [group.name for group in user.groups.all()]
        desk = ["Agent desk"] if hasattr(user, "agent") else []
        return badges([*(roles if user.is_staff else []), *desk], "accent")


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, RouterAdmin):
    list_display = ("name", "purpose", "members")
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return super().get_queryset(request).annotate(size=Count("user"))

    # `migrate` keeps the ready-made groups up to date, and would silently undo an edit.
    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return not (obj and obj.name in GROUPS) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return not (obj and obj.name in GROUPS) and super().has_delete_permission(request, obj)

    def get_fields(self, request: HttpRequest, obj: Group | None = None) -> tuple[str, ...]:
        editable = not obj or self.has_change_permission(request, obj)
        return ("name", "permissions") if editable else ("name", "purpose", "allows")

    def allows(self, group: Group) -> str:
        return badges(group.permissions.values_list("name", flat=True))

    def purpose(self, group: Group) -> str | None:
        return GROUPS[group.name].purpose if group.name in GROUPS else None

    @admin.display(ordering="size")
    def members(self, group: Any) -> str:
        return f"{group.size:,}"
