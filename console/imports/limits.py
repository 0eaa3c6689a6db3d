"""Limits on files, each well above real use. docs/limits.md lists them for users."""

FILE_BYTES = 2**30
ROWS = 5_000_000
AGENT_ROWS = 100_000
COLUMNS = 2_000
LINE_LENGTH = 2**20
ROWS_ABOVE_HEADER = 50

WORKBOOK_UNPACKED_BYTES = 500 * 2**20
WORKBOOK_MEMORY_BYTES = 2**30
WORKBOOK_SECONDS = 60

# The admin imports within one request, which the web server ends after two minutes.
UPLOAD_BYTES = 50 * 2**20
UPLOAD_TICKET_ROWS = 100_000
UPLOAD_AGENT_ROWS = 10_000

FAULTS_SHOWN = 20
