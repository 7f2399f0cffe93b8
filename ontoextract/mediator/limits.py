"""What one query may cost."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    timeout_seconds: float = 30
    workers: int = 4
