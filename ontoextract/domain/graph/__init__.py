"""What a domain declares about its graph, compiled: classes, shapes, views, shortcuts, schemes and identity rules.

`shapes/record.ttl` defines the terms of these declarations. `claims/` and `identity/` apply them.
"""
