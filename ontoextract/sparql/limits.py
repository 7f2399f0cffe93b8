"""What one query may cost. A kB is 1,000 bytes, and an MB is 1,000 of those."""

from dataclasses import dataclass

KB, MB = 10**3, 10**6


@dataclass(frozen=True)
class Limits:
    timeout_seconds: float = 30
    max_memory_mb: int = 2000
    """For each worker."""
    max_query_kb: int = 1000
    max_result_mb: int = 100
    max_queue: int = 64
    """How many queries may wait for a worker."""
    workers: int = 4
