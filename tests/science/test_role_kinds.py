"""The kinds of role that the forms of a roster give, on one page and in a store."""

import pytest

import ontoextract

OPENING = """<meta charset=utf-8><title>QUILL 2027</title><h1>QUILL 2027: 5th International Workshop on Pens</h1>
<p>3-4 May 2027, Porto, Portugal</p><h2>Call for papers</h2><p>Submission deadline: 1 March 2027</p>"""
ANA, TOM, MEI = "Ana Reis, University of Porto", "Tom Okafor, University of Lagos", "Mei Tanaka, Kyoto University"
REST = f"<ul><li>{TOM}<li>{MEI}</ul>"
PC = "<h2>Program Committee</h2>"
PROSE = {
    "en": "",
    "pt": "O evento é uma das atividades da escola, e não tem custo para os alunos. ",
    "es": "El evento es una de las actividades del año, y los alumnos no pagan por ello. ",
    "fr": "La journée est une des activités pour les étudiants, et elle est dans la ville. ",
    "de": "Die Tagung ist eine der Aktivitäten, und sie ist für die Schule da. ",
}


def kinds_of(record):
    return {member["name"]: " ".join(sorted(member.get("roleKinds", ()))) for member in record.get("committee", ())}


def kinds(html, folder):
    page = folder / "call.html"
    page.write_text(OPENING + html, encoding="utf-8")
    return kinds_of(ontoextract.extract(page).records[0])


@pytest.mark.parametrize(
    ("language", "caption", "expected"),
    [
        ("en", "Programme Committee Co-Chairs", "chair"),
        ("en", "Local Organizing Chair", "chair"),
        ("en", "Steering Committee Chair", "chair steering"),
        ("en", "Organizing and Steering Committee", "organiser steering"),
        ("en", "Scientific Advisory Board", "steering"),
        ("en", "Technical Program Committee", "programme"),
        ("en", "Program Organizing Committee", "organiser programme"),
        ("en", "Webmaster", "organiser"),
        ("en", "General Secretary", "organiser"),
        ("en", "Lead Guest Editor", "editor"),
        ("en", "Special Issue Editor", "editor"),
        ("en", "Editor-in-Chief", "editor"),
        ("en", "Additional Reviewers", "programme"),
        ("en", "Program Commitee", "programme"),
        ("pt", "Comitê de Programa", "programme"),
        ("pt", "Coordenação do Comitê de Programa", "chair"),
        ("pt", "Comissão Organizadora", "organiser"),
        ("pt", "Comitê Diretivo", "steering"),
        ("pt", "Editores convidados", "editor"),
        ("es", "Comité Científico", "programme"),
        ("es", "Presidente del Comité Organizador", "chair"),
        ("es", "Comité Asesor", "steering"),
        ("fr", "Comité d'organisation", "organiser"),
        ("fr", "Comité de lecture", "programme"),
        ("fr", "Présidents du comité de programme", "chair"),
        ("fr", "Comité de pilotage", "steering"),
        ("de", "Programmkomitee", "programme"),
        ("de", "Tagungsleitung", "chair"),
        ("de", "Lenkungsausschuss", "steering"),
        ("de", "Gastherausgeber", "editor"),
    ],
)
def test_captions(language, caption, expected, tmp_path):
    assert kinds(f"<p>{PROSE[language] * 3}</p><h2>{caption}</h2><p>{ANA}</p>", tmp_path) == {"Ana Reis": expected}


FORMS = {
    "a mark": (f"{PC}<ul><li>{ANA} (chair)<li>{TOM}<li>{MEI}</ul>", "chair programme", "programme"),
    "a mark on the name": (
        f"{PC}<ul><li>Ana Reis (Co-Chair), MIT<li>{TOM}<li>{MEI}</ul>",
        "chair programme",
        "programme",
    ),
    "a mark in the brackets": (
        f"{PC}<ul><li>Ana Reis (MIT, USA, co-chair)<li>{TOM}<li>{MEI}</ul>",
        "chair programme",
        "programme",
    ),
    "a mark before the name": (f"{PC}<ul><li>(Chair) {ANA}<li>{TOM}<li>{MEI}</ul>", "chair programme", "programme"),
    "a president's mark": (
        f"<h2>Scientific Committee</h2><ul><li>{ANA} (President)<li>{TOM}<li>{MEI}</ul>",
        "chair programme",
        "programme",
    ),
    "a label above a list": (f"{PC}<p>Chair: {ANA}</p>{REST}", "chair programme", "programme"),
    "a label above lines": (f"{PC}<p>Chair: {ANA}<br>{TOM}<br>{MEI}</p>", "chair programme", "programme"),
    "a full label above a list": (f"{PC}<p>PC Chair: {ANA}</p>{REST}", "chair", "programme"),
    "co-chairs above a list": (f"{PC}<p>Co-Chairs: {ANA}</p>{REST}", "chair programme", "programme"),
    "co-chairs that go on": (f"<p>Program Chairs: {ANA}<br>{TOM}<br>{MEI}</p>", "chair", "chair"),
    "labels for both": (
        f"<h2>Steering Committee</h2><p>Chair: {ANA}</p><p>Members: {TOM}; {MEI}</p>",
        "chair steering",
        "steering",
    ),
    "a mark after a label": (
        "<p>Organizers: Ana Reis (chair), Tom Okafor and Mei Tanaka</p>",
        "chair organiser",
        "organiser",
    ),
    "two labels on a line": (f"<p>Chair: {ANA}; Organizers: {TOM}; {MEI}</p>", "chair", "organiser"),
    "nested headings": (f"{PC}<h3>Chairs</h3><p>{ANA}</p><h3>Members</h3>{REST}", "chair", "programme"),
    "an umbrella": (
        f"<h2>Organizing Committee</h2><h3>General Chair</h3><p>{ANA}</p><h3>Publicity</h3>{REST}",
        "chair",
        "organiser",
    ),
    "names larger than captions": (
        "<p><b>General Chairs</b></p><h3>Ana Reis</h3><p>MIT</p>"
        "<p><b>Program Committee</b></p><h3>Tom Okafor</h3><p>KTH</p><h3>Mei Tanaka</h3><p>NII</p>",
        "chair",
        "programme",
    ),
    "tracks": (f"{PC}<h3>Ink Track</h3><p>{ANA}</p><h3>Nib Track</h3>{REST}", "programme", "programme"),
    "chairs within tracks": (f"{PC}<h3>Inks</h3><p>Track chair: {ANA}</p>{REST}", "chair", "programme"),
    "two lists": (f"<h2>Organizers</h2><p>{ANA}</p>{PC}<p>{ANA}</p>{REST}", "organiser programme", "programme"),
    "a column of roles": (
        f"{PC}<table><tr><th>Name<th>Affiliation<th>Role<tr><td>Ana Reis<td>MIT<td>Chair"
        "<tr><td>Tom Okafor<td>KTH<td>Member<tr><td>Mei Tanaka<td>NII<td>Member</table>",
        "chair programme",
        "programme",
    ),
    "a first column of roles": (
        f"<h2>Committees</h2><table><tr><td>General Chair<td>{ANA}<tr><td>Program Committee<td>{TOM}"
        f"<tr><td><td>{MEI}</table>",
        "chair",
        "programme",
    ),
    "cards": (
        "<h2>Organizers</h2><div><h4>Ana Reis</h4><p>General Chair</p><p>MIT</p></div>"
        "<div><h4>Tom Okafor</h4><p>KTH</p></div><div><h4>Mei Tanaka</h4><p>NII</p></div>",
        "chair organiser",
        "organiser",
    ),
    "marks under an umbrella": (
        f"<h2>Committees</h2><ul><li>{ANA} (General Chair)<li>{TOM} (Treasurer)<li>{MEI} (Webmaster)</ul>",
        "chair",
        "organiser",
    ),
    "edited by": (
        "<p>The special issue is edited by Ana Reis (MIT), Tom Okafor (KTH) and Mei Tanaka (NII).</p>",
        "editor",
        "editor",
    ),
    "chaired by": (f"<p>The workshop is chaired by Ana Reis (MIT).</p>{PC}{REST}", "chair", "programme"),
    "a caption without a colon": (
        f"<p>Steering Committee Members Dr. {ANA}<br>Dr. {TOM}<br>Dr. {MEI}</p>",
        "steering",
        "steering",
    ),
    "the chair of a session": (
        f"{PC}<p>{ANA}</p>{REST}<h2>Schedule</h2><p>9:00 Inks</p><p>Chair: Ana Reis</p><p>9:30 Nibs</p>",
        "programme",
        "programme",
    ),
}


@pytest.mark.parametrize(("html", "first", "others"), FORMS.values(), ids=FORMS)
def test_forms(html, first, others, tmp_path):
    assert kinds(html, tmp_path) == {"Ana Reis": first, "Tom Okafor": others, "Mei Tanaka": others}


def test_a_store_gathers_the_kinds_of_all_pages_and_follows_a_correction(tmp_path):
    (tmp_path / "call.html").write_text(f"{OPENING}<h2>General Chair</h2><p>{ANA}</p>")
    (tmp_path / "people.html").write_text(f"{OPENING}{PC}<p>{ANA}</p>{REST}")
    store = ontoextract.open_store(tmp_path / "store", create=True)
    store.ingest(tmp_path / "call.html", tmp_path / "people.html")
    [record] = store.records()
    assert kinds_of(record)["Ana Reis"] == "chair programme"
    ana = [member["name"] for member in record["committee"]].index("Ana Reis")
    assert "Ana Reis" in record["evidence"]["committee"]["items"][ana]["quote"]

    store.correct("quill-2027", {"committee.name": "Ana Reis", "committee.affiliation": "Ink Labs"})
    assert kinds_of(store.records()[0])["Ana Reis"] == "chair programme"
    store.correct("quill-2027", {"committee.name": "Ana Reis", "committee.role": "Steering Committee"})
    assert kinds_of(store.records()[0])["Ana Reis"] == "steering"
