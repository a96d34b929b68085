"""The most that a file may hold. docs/importing.md states each figure."""

MB = 1024 * 1024

UPLOAD_BYTES = 8 * 1024 * MB
UNPACKED_BYTES = 32 * 1024 * MB
# A workbook cannot be streamed, so its limit is one of memory.
WORKBOOK_BYTES = 512 * MB
# A JSON document up to this size is read whole; a larger one is streamed.
DOCUMENT_CHARACTERS = 16 * MB
LINE_CHARACTERS = 16 * MB
CELL_CHARACTERS = MB
TEXT_CHARACTERS = 50_000
ROWS = 50_000_000
COLUMNS = 2000
NESTING = 20
FILES = 100
KEPT_COLUMNS = 10
KEPT_CHARACTERS = 100
