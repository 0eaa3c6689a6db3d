"""The look of the admin. Its links are in `console.admin.navigation`."""

from config.settings.base import STATIC_URL

_MARK = f"{STATIC_URL}console/mark.svg"

UNFOLD = {
    "SITE_TITLE": "Ticket Router",
    "SITE_HEADER": "Ticket Router",
    "SITE_URL": None,
    "SITE_ICON": _MARK,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": _MARK}],
    "STYLES": [f"{STATIC_URL}console/base.css"],
    "BORDER_RADIUS": "8px",
    "COLORS": {
        "primary": {
            "50": "oklch(97.5% .014 205)",
            "100": "oklch(94.5% .033 205)",
            "200": "oklch(89.5% .062 205)",
            "300": "oklch(83% .095 207)",
            "400": "oklch(76% .118 210)",
            "500": "oklch(69% .118 213)",
            "600": "oklch(52% .094 220)",
            "700": "oklch(45.5% .083 222)",
            "800": "oklch(39.5% .07 224)",
            "900": "oklch(34% .058 226)",
            "950": "oklch(26% .045 228)",
        },
    },
    "SIDEBAR": {"navigation": "console.admin.navigation.sidebar"},
}
