import json
import logging
import traceback
from datetime import UTC, datetime

from tickets.request_id import request_id


class JsonLines(logging.Formatter):
    """One JSON object a line. An exception's own message can quote a ticket, so it is shown only for debugging."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info and (error := record.exc_info[1]):
            line["exception"] = f"{type(error).__module__}.{type(error).__qualname__}"
            frames = traceback.extract_tb(error.__traceback__)
            line["stack"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
            if logging.root.isEnabledFor(logging.DEBUG):
                line["detail"] = str(error)
            elif record.name == "celery.app.trace":  # It puts the exception into the message too.
                line["message"] = "A task failed"
        return json.dumps(line, ensure_ascii=False)
