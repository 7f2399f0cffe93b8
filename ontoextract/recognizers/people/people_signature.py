"""The arguments, facets and traits of the function `people`, which all modules of this package share."""

from ontoextract.recognizers.people.person_names import NAME_ARGUMENTS
from ontoextract.recognizers.signatures import Signature

PEOPLE = Signature(
    "The holders of a role, with their affiliations. The value is the person's name.",
    optional={
        "role": "Words that name a role. Without this or `heading`, nobody is found.",
        "heading": "Words that head the holders of roles, where they are the whole caption.",
        "duty": "Words that name a role, but only among other roles.",
        "soleHolder": "Words that end the name of a role that one person holds.",
        "bareRole": "Words that, as a whole label, name a role within the committee above.",
        "subgroup": "Words that head some of the holders of the role above.",
        "roleLink": "Words that lead from a role to its holders in a sentence.",
        "mark": "Words that name a role where they stand alone beside a name.",
        "otherPeople": "Words that head people who hold no such role.",
        "section": "Words that head a section of their own, at which a roster ends.",
        **NAME_ARGUMENTS,
        "post": "Words that name a person's job.",
        "postLink": "Words that lead from a job to the employer.",
        "employerLink": "Words that lead to the employer, and to nothing else.",
        "body": "Words that surely name a whole organisation.",
        "unit": "Words that start the name of a part of one.",
        "organisation": "Words that are frequent in the names of either.",
        "university": "Words that name a university, which is part of no other.",
        "namedAsTown": "Names of towns that, beside a person's, stand for an organisation.",
        "noEmployer": "What stands alone in the place of an affiliation, and is none.",
        "entryLabel": "Words that label a name or an affiliation, as in a form.",
        "contact": "Words that label a way to reach a person.",
        "note": "Remarks beside a name, which are no affiliation.",
        "conjunction": "What joins the last two of a series.",
        "clause": "Words that show a line to be a sentence, and no entry or caption.",
    },
    facets={
        "role": "The role, as the page names it.",
        "roles": "The role, followed by the captions of the committees in which it is held.",
        "affiliation": "The person's organisation.",
        "country": "The ISO code of the country that is written after the affiliation.",
    },
    traits={
        "captioned": "The role is a caption above the names.",
        "labelled": "The role is a label before the names.",
        "signed": "The role follows the name, as in a signature.",
        "inSentence": "The role and the name are in one sentence.",
        "introduced": "A sentence with the role introduces the names.",
        "nested": "The role is an earlier caption, and the names are under another that is nested in it.",
        "following": "The role is an earlier caption, and the names are under another that follows it.",
        "affiliated": "The person has an affiliation.",
        "atBody": "The affiliation has a `body` word.",
        "titled": "The name has a `title`.",
        "inCompany": "How many others the roster has: 1 at three.",
    },
)
