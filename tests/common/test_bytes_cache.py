import pytest

from ontoextract.common.bytes_cache import BytesCache


@pytest.mark.parametrize("limits", [(4, 100), (100, 2)], ids=["size", "number"])
def test_what_was_used_longest_ago_is_dropped(limits):
    cache, computed = BytesCache(*limits), []
    for key in [b"aa", b"bb", b"aa", b"cc", b"aa", b"bb"]:
        assert cache.get(key, lambda key=key: computed.append(key) or key) == key
    assert computed == [b"aa", b"bb", b"cc", b"bb"]


def test_the_last_result_is_kept_whatever_its_size():
    cache = BytesCache(1, 1)
    assert cache.get("key", lambda: b"first") == cache.get("key", lambda: b"second") == b"first"
