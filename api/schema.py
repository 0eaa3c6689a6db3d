"""How the OpenAPI schema is made from the views."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "api.auth.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class EndpointSchema(AutoSchema):
    def get_operation_id(self) -> str:
        words = [word for word in self.path.split("/")[3:] if not word.startswith("{")]
        return "_".join([self.method.lower(), *words, *(["item"] if self.path.endswith("}") else [])])

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # Pages are models of their own.
