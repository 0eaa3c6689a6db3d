import re
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.files.uploadedfile import UploadedFile

from console.imports import limits
from console.imports.options import Options, options_from

# Faults name the commands' options. These are the controls that do the same here.
_CONTROLS = {
    r"(with|use) --map COLUMN=ignore": "\\1 “Ignore” below",
    r"--map COLUMN=\w+": "the lists under “Read as”",
    r"--map-value (?=['\w]+:)": "this line under “Replace values”: ",
    r"--map-value": "“Replace values”",
    r"--map": "“Read as”",
    r"Choose --day-first or --month-first\.": "Which is it?",
    r"--update": "“Update existing”",
    r"--timezone": "“Time zone”",
    r"--encoding": "“Encoding”",
    r"--sheet": "“Sheet”",
}


def reworded(text: str) -> str:
    text = re.sub(r"(?<=--map-value )'(.*)'$", lambda found: found[1].replace("'\"'\"'", "'"), text)
    for option, control in _CONTROLS.items():
        text = re.sub(option, control, text)
    return text


@cache
def _zones() -> list[tuple[str, str]]:
    return [(name, name) for name in ["UTC", *sorted(name for name in available_timezones() if "/" in name)]]


class UploadForm(forms.Form):
    file = forms.FileField(widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}))
    update = forms.BooleanField(label="Update existing", required=False)
    timezone = forms.ChoiceField(label="Time zone", choices=_zones, required=False, help_text="For times with none.")
    order = forms.ChoiceField(
        label="Date order",
        choices=[("", "As the file shows"), ("day", "Day first"), ("month", "Month first")],
        required=False,
        help_text="For dates such as 01/02/2026.",
    )
    null = forms.CharField(
        label="Empty cells", required=False, widget=forms.Textarea({"rows": 2}), help_text="One a line, such as N/A."
    )
    map_value = forms.CharField(
        label="Replace values",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line, such as status:Parked=paused.",
    )
    sheet = forms.CharField(required=False, max_length=100, help_text="If the workbook has several.")
    encoding = forms.CharField(required=False, max_length=40, help_text="If it is unusual, such as cp932.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name not in ("file", "update"):
                field.widget.attrs["class"] = "tr-input"

    def clean_file(self) -> UploadedFile:
        upload: UploadedFile = self.cleaned_data["file"]
        if (upload.size or 0) > limits.UPLOAD_BYTES:
            raise forms.ValidationError(f"An upload is at most {limits.UPLOAD_BYTES >> 20} MB. Use the import command.")
        return upload

    def options(self, mapped: list[str]) -> Options:
        given = self.cleaned_data
        lines = {name: [line for line in given[name].splitlines() if line.strip()] for name in ("null", "map_value")}
        order = {"day_first": given["order"] == "day", "month_first": given["order"] == "month"}
        return options_from({**given, **lines, **order, "map": mapped, "timezone": given["timezone"] or "UTC"})
