"""Knowledge proposed from examples, as Turtle for a person to read and keep."""
