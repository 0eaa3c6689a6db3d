"""How the OpenAPI schema is made from the views."""

from typing import Any

from drf_spectacular.openapi import AutoSchema


class EndpointSchema(AutoSchema):
    def get_operation_id(self) -> str:
        words = [word for word in self.path.split("/")[3:] if not word.startswith("{")]
        return "_".join([self.method.lower(), *words, *(["item"] if self.path.endswith("}") else [])])

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # Pages are models of their own.
