"""Evaluation of the signals that a domain declares. `checks` compiles their tests, and `signal_tests` runs them."""
