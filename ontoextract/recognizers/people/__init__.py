"""People: those who hold a role, with their affiliations, and names anywhere in the text.

Start at `role_holders`. `rosters` finds the sections that list a role's holders, `person_lines` parses each line,
`affiliations` picks the organisation, and `person_names` decides what is a name.
"""

from ontoextract.recognizers.people.role_holders import find_people

__all__ = ["find_people"]
