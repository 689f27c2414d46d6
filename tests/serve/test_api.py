import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

import foretext
from foretext.profile.settings import change_settings
from foretext.serve.guard import Exposure
from foretext.serve.schema import MAX_BODY, MAX_CHECKED, MAX_K, MAX_SCORED, Edits, Mistakes, Score, Suggestions
from foretext.serve.server import site, without_profile


def client_of(predictor):
    return TestClient(site(predictor, Exposure()), "http://localhost")


@pytest.fixture(scope="module")
def client(english):
    with client_of(english) as client:
        yield client


@pytest.mark.parametrize("call", ["suggest", "predict", "phrases"])
def test_answers_are_the_librarys(client, english, call):
    text = "🙂 Thanks for th"[: -2 if call == "phrases" else None]
    answer = client.post(f"/api/{call}", json={"text": text, "k": 5}).json()
    Suggestions.model_validate(answer)
    assert answer["suggestions"]
    assert answer == {"suggestions": [s._asdict() for s in getattr(english, call)(text, 5)], "measure": "probability"}


def test_edits_are_the_librarys(client, english):
    answer = client.post("/api/edits", json={"before": "🙂 I recie", "after": "ve it", "k": 3}).json()
    assert Edits.model_validate(answer).edits
    assert answer == {"edits": [each._asdict() for each in english.edits("🙂 I recie", "ve it", 3)]}
    assert client.post("/api/edits", content=json.dumps({"before": "\ude42 gar", "after": "\ud83d"})).status_code == 200


@pytest.mark.parametrize(("call", "text"), [("suggest", "text"), ("edits", "before")])
def test_a_context_serves_its_own_request_and_no_other(client, call, text):
    def answer(**context):
        return client.post(f"/api/{call}", content=json.dumps({text: "Dear Dr Zorv", **context}))

    assert "Zorvikk" in answer(context="so " * 50_000 + "\ud83d Ask Dr Zorvikk.").text
    assert "Zorvikk" not in answer().text
    assert "Zorvikk" not in answer(context="Ask Dr Zorvikk. " + "so " * 2000).text
    refused = answer(context=["Zorvikk"])
    assert refused.status_code == 422 and refused.json()["detail"].startswith("context: ")
    assert "Zorvikk" not in refused.text


def test_a_request_chooses_its_languages_and_the_writers_settings_do_not(two_languages):
    change_settings(languages=["de"])
    client = client_of(foretext.load())
    for language, offered in (([], False), ("en", False), ("de", True), (["en", "DE"], True)):
        for call, body in (("suggest", {"text": "Vielen Dank "}), ("edits", {"before": "Vielen Dank "})):
            assert ("für" in client.post(f"/api/{call}", json=body | {"language": language}).text) == offered
    german = foretext.load(language="de").model.score("Vielen Dank")
    assert client.post("/api/score", json={"text": "Vielen Dank", "language": "de"}).json()["lines"] == [german]
    assert client.post("/api/score", json={"text": "", "language": ["de", "en"]}).status_code == 409


def test_start_counts_code_points_even_with_half_an_emoji(client):
    answer = client.post("/api/suggest", content=json.dumps({"text": "\ude42 🙂 my gar"})).json()
    assert [each["start"] for each in answer["suggestions"]] == [7, 7, 7]
    assert client.post("/api/score", content=json.dumps({"text": "a\ud83d"})).status_code == 200


def test_mistakes_are_placed_by_code_points_even_with_half_an_emoji(client):
    text = "\ude42 🙂 I stayed at home becuase it rained."
    answer = client.post("/api/check", content=json.dumps({"text": text})).json()
    [mistake] = Mistakes.model_validate(answer).mistakes
    assert (text[mistake.start : mistake.end], mistake.replacements[0]) == ("becuase", "because")


def test_each_line_is_scored(client, english):
    answer = Score(**client.post("/api/score", json={"text": "I want to go\r\ngo to want I\n"}).json())
    assert answer.lines == [english.model.score("I want to go"), english.model.score("go to want I")]
    assert answer.log10_probability == sum(answer.lines)


def test_scores_are_not_called_probabilities(english):
    client = client_of(foretext.load(english.model, method="stupid-backoff"))
    assert client.post("/api/predict", json={"text": "I want"}).json()["measure"] == "score"
    refusal = client.post("/api/score", json={"text": "I want"})
    assert refusal.status_code == 409 and "not probabilities" in refusal.json()["detail"]


@pytest.mark.parametrize(
    ("call", "body", "status", "cause"),
    [
        ("suggest", b'{"text": "private', 400, "JSON"),
        ("suggest", b'{"text": "private \xff"}', 400, "UTF-8"),
        ("suggest", b"[" * 100_000, 400, "JSON"),
        ("suggest", b"", 400, "JSON"),
        ("suggest", "private", 422, "text, context"),
        ("suggest", {"private": 1}, 422, "text"),
        ("suggest", {"text": "", "private\ud800": 1}, 422, "text, context"),
        ("suggest", {"text": ["private"]}, 422, "text"),
        ("suggest", {"text": "private", "k": 0}, 422, "k"),
        ("predict", {"text": "private", "k": True}, 422, "k"),
        ("phrases", {"text": "private", "k": MAX_K + 1}, 422, str(MAX_K)),
        ("edits", {"text": "private"}, 422, "before"),
        ("edits", {"before": "", "language": ["de", "private"]}, 422, "language: choose from en, de"),
        ("score", {"text": "private".ljust(MAX_SCORED + 1)}, 422, f"{MAX_SCORED:,}"),
        ("check", {"text": "private".ljust(MAX_CHECKED + 1)}, 422, f"{MAX_CHECKED:,}"),
        ("suggest", {"text": "private".ljust(MAX_BODY)}, 413, f"{MAX_BODY:,}"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_refusal_names_the_cause_and_not_the_text(client, call, body, status, cause):
    answer = client.post(f"/api/{call}", content=body if isinstance(body, bytes) else json.dumps(body))
    assert answer.status_code == status
    assert cause in answer.json()["detail"] and "private" not in answer.text


def test_the_limits_themselves_are_allowed(client):
    answer = client.post("/api/predict", content=json.dumps({"text": "the", "k": float(MAX_K)}).ljust(MAX_BODY))
    assert len(answer.json()["suggestions"]) == MAX_K


def test_there_is_a_schema_and_no_page_that_needs_a_cdn(client):
    schema = client.get("/api/openapi.json").json()
    assert set(schema["paths"]) == {
        f"/api/{name}"
        for name in ("edits", "suggest", "predict", "phrases", "check", "letters", "rank", "score", "health")
    }
    assert schema["components"]["schemas"]["Question"]["properties"]["k"]["maximum"] == MAX_K
    assert {client.get(path).status_code for path in ("/docs", "/redoc", "/api/docs")} == {404}


def test_a_profile_is_never_public(english, tmp_path):
    personal = foretext.load(english.model, profile=tmp_path / "profile.db")
    with pytest.raises(foretext.ForetextError, match="--profile"):
        site(personal, Exposure(allow_hosts=("example.org",)))
    assert client_of(without_profile(personal)).get("/api/health").json()["profile"] is False


@pytest.mark.parametrize("route, field", [("edits", "before"), ("suggest", "text"), ("phrases", "text")])
def test_a_query_of_the_model_alone_takes_no_trip_to_a_thread(english, route, field):
    loops = []

    class Noting(foretext.Predictor):
        def key_press(self, *arguments, **options):
            loops.append(asyncio.get_running_loop())  # A worker thread has none, and would raise an error.
            return super().key_press(*arguments, **options)

    assert client_of(Noting(english.model)).post(f"/api/{route}", json={field: "I ", "context": "Tea?"}).is_success
    assert loops


def test_letters_and_rank_give_what_the_library_does(english):
    board = {"text": "I want", "candidates": ["?", "ice cream"]}
    with client_of(english) as client:
        letters = client.post("/api/letters", json={"text": "I want to g"}).json()["letters"]
        assert letters == english.letters("I want to g")
        ranking = client.post("/api/rank", json=board).json()["ranking"]
        assert [tuple(each.values()) for each in ranking] == english.rank(*board.values())
        for candidates in ([" "], ["private" * 40], ["a"] * 301, "a"):
            refusal = client.post("/api/rank", json=board | {"candidates": candidates})
            assert refusal.status_code == 422 and "private" not in refusal.text


def test_typing_does_not_wait_for_a_check(english):
    entered, released = threading.Event(), threading.Event()

    class Waiting(foretext.Predictor):
        def check(self, text):
            entered.set()
            assert released.wait(20)
            return []

    with client_of(Waiting(english.model)) as client, ThreadPoolExecutor() as pool:
        slow = pool.submit(client.post, "/api/check", json={"text": "I want "})
        assert entered.wait(20)
        assert client.post("/api/edits", json={"before": "I want "}).json()["edits"]
        released.set()
        assert slow.result().json() == {"mistakes": []}


@pytest.mark.parametrize("route, field", [("edits", "before"), ("suggest", "text")])
def test_a_busy_neural_model_holds_up_no_other_request(english, route, field):
    entered, released = threading.Event(), threading.Event()

    class Waiting(foretext.Predictor):
        def suggest(self, *arguments):
            entered.set()
            assert released.wait(20)
            return []

        edits = suggest

    predictor = Waiting(english.model)
    predictor.neural = object()
    with client_of(predictor) as client, ThreadPoolExecutor() as pool:
        slow = pool.submit(client.post, f"/api/{route}", json={field: "I want "})
        assert entered.wait(20)
        assert client.get("/api/health").json()["neural"] is True
        released.set()
        assert slow.result().status_code == 200
