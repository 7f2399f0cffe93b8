import pytest
from support.quill_site import Keeper, dates, front, mail, save, save_site

from ontoextract.search.tagger import tagger_for


@pytest.fixture
def models():
    if not (tagger_for("pt") and tagger_for("en")):
        pytest.skip("no spaCy models: run `make models`, or name their folder in ONTOEXTRACT_MODELS")


@pytest.fixture
def keeper(tmp_path):
    """Two events, in Portugal and in Norway, and a private mail."""
    keeper, site = Keeper(tmp_path / ".store"), save_site(tmp_path / "site")
    grants = "<p>Students may ask for travel grants. Zelda Zebrafish hands out each grant. Ask grants@quill.example."
    save(site / "dates.html", dates(extra=grants))
    body = '<link rel="canonical" href="https://www.nib.example/2027/"><p>A grant pays for &lt;b&gt; hotels.'
    save(tmp_path / "nib.html", front(2027, "NIB", "Nibs", body, "").replace("Porto, Portugal", "Oslo, Norway"))
    save(tmp_path / "call.eml", mail(2, "5 March").replace("Subject:", "To: Walrus <w@quill.example>\nSubject:"))
    save(tmp_path / "private.eml", "From: a@b.example\nSubject: Lunch\n\nMy grant for the otters was refused.\n")
    keeper("ingest", tmp_path)
    return keeper
