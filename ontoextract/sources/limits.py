"""What one document may cost, wherever it comes from."""

MAX_DOCUMENT_BYTES = 20 * 2**20
"""After decompression. A mailbox may be of any size: the limit holds for each mail."""
PAGE_TIMEOUT_SECONDS = 60
"""For extraction and validation, by the clock."""

TOO_LARGE = f"too large: over {MAX_DOCUMENT_BYTES // 2**20} MiB"
