from pydantic import BaseModel

from organizer.site.api_router import api


def shapes(base=BaseModel):
    for shape in base.__subclasses__():
        if shape.__module__.startswith("organizer.api"):
            yield shape
        yield from shapes(shape)


def test_no_two_types_share_a_name_in_the_schema():
    by_name = {}
    for shape in shapes():
        for name, definition in shape.model_json_schema().get("$defs", {}).items():
            assert by_name.setdefault(name, definition) == definition, name

    state = api.get_openapi_schema()["components"]["schemas"]["ProfileCluster"]["properties"]["state"]
    assert set(state["enum"]) == {"new", "kept", "dropped"}


def test_refusals_are_in_plain_words(ann):
    profile = ann.ask("post", "profiles", {"query": "harbour"}, 201)["id"]

    assert ann.ask("post", "profiles", ["harbour"], 422)["detail"] == "body: Send a JSON object."
    assert ann.ask("post", "profiles", {"query": "\0"}, 422)["detail"].startswith("query: null characters")
    assert ann.ask("put", f"profiles/{profile}/alerts/mail", {}, 422)["detail"].startswith("This site sends no mail")
    assert "1,000 parameters" in ann.get("clusters?" + "source=x&" * 1001, 400)["detail"]


def test_a_trailing_slash_does_no_harm(client, reader, ann):
    assert ann.get("clusters/") == ann.get("clusters")
    assert "API reference" in client.get("/api/v1/docs/").text


def test_the_schema_lists_each_routes_own_errors(ann):
    schema = ann.get("openapi.json")

    def statuses(method, route):
        return " ".join(schema["paths"][f"/api/v1/{route}"][method]["responses"])

    assert statuses("get", "profiles/{profile_id}/alerts") == "200 401 404 500 503"
    assert statuses("post", "corrections/{correction_id}/undo") == "200 401 403 404 409 422 500 503"
    assert statuses("post", "profiles") == "201 400 401 404 413 422 500 503"
    refusal = ann.ask("post", "profiles", {"size": 1000}, 422)
    assert refusal.keys() == schema["components"]["schemas"]["Refusal"]["properties"].keys()
