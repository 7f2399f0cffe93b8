import os

import httpx
from support.quill_site import Keeper, save_site
from support.running import serving


def test_a_dump_can_be_resumed_follows_forget_and_leaves_no_file(tmp_path):
    keeper, temporary = Keeper(tmp_path / "store"), tmp_path / "temporary"
    keeper("ingest", save_site(tmp_path / "site"))
    temporary.mkdir()

    def files():
        return [path for path in temporary.rglob("*") if path.is_file()]

    with serving(keeper.store, env=os.environ | {"TMPDIR": str(temporary)}) as endpoint:

        def get(**headers):
            return httpx.get(endpoint.removesuffix("sparql") + "dump.nq", headers=headers, timeout=60)

        whole = get()
        assert "Ada Reed" in whole.text
        rest = get(range="bytes=100-")
        assert (rest.status_code, rest.content) == (206, whole.content[100:])
        assert get(range="bytes=3-9").content == whole.content[3:10]
        assert get(range=f"bytes={len(whole.content)}-").status_code == 416
        keeper("forget", "--person", "Ada Reed")
        assert files() == []
        after = get(**{"range": "bytes=100-", "if-range": whole.headers["etag"]})
        assert (after.status_code, "Ada Reed" in after.text, "Bo Wren" in after.text) == (200, False, True)
    assert files() == []
