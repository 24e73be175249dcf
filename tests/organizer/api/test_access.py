import re

import pytest
import requests
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from organizer.accounts.own_data import export_own_data
from organizer.accounts.roles import role_of
from organizer.models import ApiToken
from organizer.site.api_router import api
from tests.organizer.news import event

SHARED = re.compile(r"(stories|clusters|topics|search)(?!.*similar)")


def routes(key=1):
    for path, operations in api.get_openapi_schema()["paths"].items():
        route = re.sub(r"{\w+}", str(key), path.replace("{kind}", "feed")).removeprefix("/api/v1/")
        yield from ((method, route) for method in operations)


def bearing(client, token):
    return client.get("/api/v1/profiles", headers={"Authorization": f"Bearer {token}"})


def test_without_a_token_every_route_refuses(visitor):
    for method, route in routes():
        response = visitor.send(method, route, {})
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer"), route
    assert visitor.send("get", "openapi.json").status_code == 401
    assert visitor.send("get", "docs").status_code == 302


def test_a_public_site_shows_visitors_the_news_and_nothing_else(visitor, settings):
    settings.ORGANIZER_PUBLIC = True
    story = event("Harbour fire", text="word " * 200).memberships.get().story
    for method, route in routes():
        is_shared = method == "get" and bool(SHARED.match(route))
        assert (visitor.send(method, route, {}).status_code != 401) == is_shared, route
    assert len(visitor.get(f"stories/{story.pk}")["text"]) <= 300
    assert len(visitor.get("stories")["items"][0]["text"]) <= 300
    assert bearing(visitor.client, "eo_wrong").status_code == 401


def test_being_signed_in_is_no_token(client, reader):
    assert client.get("/api/v1/profiles").status_code == 401


def test_shared_things_are_changed_only_by_the_roles_that_may(ann, editor):
    for method, route in routes():
        for_administrators = route.startswith("sources")
        for_editors = bool(re.match("corrections|batches|.*similar", route)) or (method, route) == ("post", "stories")
        assert (ann.send(method, route, {}).status_code == 403) == (for_editors or for_administrators), route
        assert (editor.send(method, route, {}).status_code == 403) == for_administrators, route


def test_no_route_shows_or_changes_what_belongs_to_someone_else(ann, administrator):
    fire = event("Harbour fire")
    profile = ann.ask("post", "profiles", {"query": "harbour", "name": "Secretive"}, 201)["id"]
    folder = ann.ask("post", "folders", {"name": "Secretive"}, 201)["id"]
    item = ann.ask("post", f"folders/{folder}/items", {"cluster_ids": [fire.pk]}, 201)["items"][0]["id"]
    ann.ask("put", f"profiles/{profile}/alerts/feed", {})
    own = administrator.ask("post", "folders", {"name": "Own"}, 201)["id"]
    before = export_own_data(ann.user)
    bodies = [{}, {"note": "x"}, {"place": "hidden"}, {"relevant": False, "cluster_ids": [fire.pk]}, {"breadth": 1}]

    for key, prefix in [(profile, "profiles/"), (folder, f"folders/{folder}"), (item, "folders/items")]:
        for method, route in routes(key):
            if route.startswith(prefix):
                statuses = {administrator.send(method, route, body).status_code for body in bodies}
                assert statuses - {422} == {404}, route
    for verb in ("move", "copy"):
        administrator.ask("post", f"folders/{verb}", {"target_id": own, "item_ids": [item]}, 404)
        administrator.ask("post", f"folders/{verb}", {"target_id": own, "folder_ids": [folder]}, 404)
        administrator.ask("post", f"folders/{verb}", {"target_id": folder, "folder_ids": [own]}, 404)
    administrator.ask("post", f"folders/{own}/items", {"profile_ids": [profile]}, 404)

    assert administrator.ids("profiles") == []
    assert administrator.ids("folders") == [own]
    assert export_own_data(ann.user) == before


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(client, reader, admin_client):
    made = client.post("/preferences/tokens/new/", {"name": "Dashboard"})
    token, row = made.context["token"], ApiToken.objects.get()
    assert "no-store" in made["Cache-Control"]
    assert token not in str(vars(row))
    assert bearing(client, token).status_code == 200
    page = client.get("/preferences/").text
    assert "Dashboard" in page and "last used" in page and token not in page

    assert admin_client.post(f"/preferences/tokens/{row.pk}/revoke/").status_code == 404
    client.get(f"/preferences/tokens/{row.pk}/revoke/")
    assert bearing(client, token).status_code == 200
    client.post(f"/preferences/tokens/{row.pk}/revoke/")
    assert "revoked" in bearing(client, token).json()["detail"]


def test_the_token_of_a_deactivated_user_stops_working(ann):
    User.objects.update(is_active=False)
    ann.get("profiles", 401)


def test_the_command_prints_a_token_and_makes_a_reader_only_when_asked(client, db, capsys):
    with pytest.raises(CommandError, match="--create-user"):
        call_command("create_token", "bot")
    with pytest.raises(CommandError, match="valid username"):
        call_command("create_token", "no spaces", "--create-user")
    for options, role in [([], "reader"), (["--role", "editor"], "editor"), ([], "editor")]:
        call_command("create_token", "bot", "--create-user", *options)
        assert bearing(client, capsys.readouterr().out.removesuffix("\n")).status_code == 200
        assert role_of(User.objects.get()) == role
    assert not User.objects.get().has_usable_password()


def test_the_reference_lists_every_route_and_loads_only_local_files(client, reader, ann):
    page = client.get("/api/v1/", follow=True).text
    assert all(path in page for path in ann.get("openapi.json")["paths"])
    assert not re.search(r'(src|href)="(https?:)?//|<script(?![^>]* src=)|style=', page)


def test_addresses_in_answers_keep_the_sub_path(installation):
    token = installation.run("create_token", "bot", "--create-user", "--role", "editor").stdout.strip()
    server = installation.serve("--no-worker", ORGANIZER_BASE_URL="http://localhost/news")
    session = requests.Session()
    session.headers["Authorization"] = f"Bearer {token}"
    root = re.search(r"http://127[^/]+", (installation.data_dir / "origin").read_text())[0] + "/news/api/v1"

    posted = session.post(f"{root}/stories?wait=0", json=[{"title": "One"}, {"title": "Two"}])
    assert posted.headers["Location"].startswith("http://localhost/news/api/v1/batches/"), server.output
    assert session.get(f"{root}/stories?limit=1").json()["next"].startswith("http://localhost/news/api/v1/stories?")
    assert "/news/api/v1/stories" in session.get(f"{root}/openapi.json").json()["paths"]
