from datetime import date

import httpx
import pytest


@pytest.fixture(scope="module")
def client(review_url):
    address, _, token = review_url.partition("#")
    headers = {"Authorization": f"Bearer {token}", "Origin": address.rstrip("/")}
    with httpx.Client(base_url=address, headers=headers, timeout=30) as client:
        yield client


def test_it_listens_on_loopback_and_may_not_be_framed(client):
    assert client.base_url.host == "127.0.0.1"
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("header", "value", "cause"),
    [
        ("Authorization", None, "token"),
        ("Authorization", "Bearer earlier", "token"),
        ("Host", "other.example", "Host"),
        ("Host", "127.0.0.1.other.example", "Host"),
        ("Origin", "http://other.example", "Origin"),
        ("Origin", "null", "Origin"),
        ("Origin", None, "Origin"),
    ],
)
def test_a_request_that_is_not_the_pages_own_is_refused(client, keeper, header, value, cause):
    before = keeper.lines("correct", "list")
    decision = {"action": "check", "record": f"quill-{date.today().year + 1}", "values": [["acronym", "QUILL"]]}
    requests = [client.build_request("POST", "api/decisions", json=decision)]
    if (header, value) != ("Origin", None):  # Browsers send no Origin with a page's own GET.
        requests.append(client.build_request("GET", "api/queue"))
    for request in requests:
        del request.headers[header]
        if value:
            request.headers[header] = value
        response = client.send(request)
        assert response.status_code == 403
        assert cause in response.json()["error"]
    assert keeper.lines("correct", "list") == before


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        '{"action": "forget", "record": "quill"}',
        '{"action": "remove", "record": "quill", "values": []}',
        '{"action": "set", "record": "quill", "values": [["city", 1]]}',
        '{"action": "undo", "number": 99999999999999999999}',
    ],
)
def test_a_malformed_decision_gets_a_reason(client, body):
    response = client.post("api/decisions", content=body)
    assert response.status_code == 400
    assert "decision" in response.json()["error"]


def test_every_decision_on_offer_settles_its_card(client, keeper):
    cards = [card for card in client.get("api/queue").json() if card["concern"] == "conflict"]
    assert {"submissionDeadline", "startDate", "location"} <= {card["field"] for card in cards}
    for card in cards:
        for decision in [*(choice["decision"] for choice in card["choices"]), card["remove"]]:
            answer = client.post("api/decisions", json=decision).json()
            assert "error" not in answer, decision
            assert card["field"] not in [entry.get("field") for entry in keeper.lines("review", card["record"])]
            client.post("api/decisions", json={"action": "undo", "number": answer["number"]}).raise_for_status()
