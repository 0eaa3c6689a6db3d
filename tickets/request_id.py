from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")
"""Names the request being served. Log lines carry it, and queued runs take it along to the workers."""
