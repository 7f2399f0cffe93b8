import shutil

import httpx
from support.manual import ROOT, follow
from support.running import ontoextract, serving


def test_the_tutorial_prints_what_it_says_and_ends_with_a_site(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    follow("docs/tutorial.md", tmp_path)

    assert "Archivist,2027-05-03,Porto,31000" in ontoextract("export", "--format", "csv", cwd=tmp_path).stdout
    with serving(tmp_path / "ontoextract-store") as endpoint:
        home = endpoint.removesuffix("sparql")
        assert "vacancy/archivist-porto" in httpx.get(home, timeout=60).text
        page = httpx.get(f"{home}vacancy/archivist-porto", headers={"Accept": "text/html"}, timeout=60).text
        assert "<dt>closing date</dt>" in page
        assert "my:salary 31000" in httpx.get(f"{home}vacancy/archivist-porto.ttl", timeout=60).text
