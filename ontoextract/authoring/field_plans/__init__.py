"""Plan how a property is read, from what an ontology says of it, and write the plan as Turtle.

`properties` reads the ontology, `first_plan` makes a `FieldPlan` of each property, and `plan_turtle` writes it.
What they know of values and words is in `kinds.ttl` and `words.ttl`.
"""
