"""Evaluation of the signals that a domain declares. `signal_tests` runs them; the other modules are what they test."""
