"""Turtle, compiled into an immutable `Domain`."""
