"""Claims become entities with their winning values. Pure functions, guided by what the domain declares."""
