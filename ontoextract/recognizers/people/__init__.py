"""People who hold a role, with their affiliations."""

from ontoextract.recognizers.people.role_holders import find_people

__all__ = ["find_people"]
