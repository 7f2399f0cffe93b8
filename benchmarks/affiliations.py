"""Match the affiliations of S2AFF against a dump of ROR, as `link --ror` does, and print the figures as JSON.

python benchmarks/affiliations.py FOLDER [PART...] [--errors]   # FOLDER holds corpus/people; PART is test by default

`precision` and `recall` count the strings whose ids are all in the dump: a match is right if it is one of the string's
ids. `wrong_if_absent` is the share of the strings with none of their ids in the dump that get one all the same.
`matched_if_unlisted` is the same share for the strings that S2AFF labels with no id. ROR has since added many of those.
"""

import csv
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from ontoextract.domain.domain import load_domain
from ontoextract.identity.names.affiliation import parse_affiliation
from ontoextract.identity.names.register_matching import index_keys, match_affiliation
from ontoextract.identity.names.vocabulary import vocabulary_of
from ontoextract.sources.ror_dump import read_ror_dump


def figures(folder: Path, parts: list[str], list_errors: bool) -> dict[str, float]:
    (naming,) = (rule.naming for rule in load_domain().identity.by_class.values() if rule.naming)
    vocabulary, records = vocabulary_of(naming), read_ror_dump(folder / "ror-part.zip")
    index = defaultdict(list)
    for record in records:
        for key in index_keys(vocabulary, record):
            index[key].append(record)
    known = {record.identifier for record in records}
    counts: Counter[str] = Counter()
    with (folder / "s2aff.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] in parts]
    for row in rows:
        text, wanted = row["original_affiliation"], set(re.findall(r"https://ror\.org/\w+", row["labels"]))
        match = match_affiliation(vocabulary, parse_affiliation(vocabulary, text), index.__getitem__)
        found = match.candidates[0] if match.is_sure else None
        case = "absent" if wanted.isdisjoint(known) else "present" if wanted <= known else "partly present"
        case = case if wanted else "unlisted"
        outcome = "none" if not found else "right" if found.identifier in wanted else "wrong"
        counts.update([case, f"{case} {outcome}"])
        if list_errors and (outcome == "wrong" or (case, outcome) == ("present", "none")):
            print(case, outcome, text, found.name if found else len(match.candidates), sep=" | ", file=sys.stderr)
    right, wrong = counts["present right"], counts["present wrong"]
    return {
        "precision": round(100 * right / (right + wrong), 1),
        "recall": round(100 * right / counts["present"], 1),
        "wrong_if_absent": round(100 * counts["absent wrong"] / counts["absent"], 1),
        "matched_if_unlisted": round(100 * counts["unlisted wrong"] / counts["unlisted"], 1),
        **{case: counts[case] for case in ("present", "absent", "unlisted")},
    }


if __name__ == "__main__":
    shared, *named = [argument for argument in sys.argv[1:] if argument != "--errors"] or sys.exit(__doc__)
    print(json.dumps(figures(Path(shared, "corpus/people"), named or ["test"], "--errors" in sys.argv)))
