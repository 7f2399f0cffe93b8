"""The functions that Turtle calls by name to find data in a page: dates, places, names, lists and people.

Start at `scene`, which defines what such a function receives and returns, and at `registry`, which lists them all. No
function knows a domain: its words come from Turtle, through its arguments.
"""
