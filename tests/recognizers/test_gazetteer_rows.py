"""The gazetteer keeps its rows in blocks, which must not show in what it finds."""

import gzip
from collections import Counter

from ontoextract.recognizers.places.gazetteer import TOWNS_FILE, gazetteer


def test_a_name_gives_all_its_towns_and_tells_whether_a_longer_one_follows():
    names = [row.partition("\t")[0] for row in gzip.decompress(TOWNS_FILE.read_bytes()).decode().split("\n")]
    counts = Counter(names)
    longer = {name.rpartition(" ")[0] for name in names}
    look_up = gazetteer(("en",)).look_up
    for name in {*names[:2000], *names[-2000:], *dict(counts.most_common(20))}:
        assert len(look_up(name).towns) == counts[name], name
        assert look_up(name).is_prefix or name not in longer, name
