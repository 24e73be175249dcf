import pytest
from django.contrib import admin
from django.urls import reverse


@pytest.mark.parametrize("odd", ["\0", "a\0b", "9" * 40, "²", "("], ids=range(5))
def test_no_parameter_of_any_list_gives_a_server_error(admin_client, odd):
    for model in admin.site._registry:
        path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        fields = [field.name for field in model._meta.fields if not field.is_relation][:4]
        for query in [
            {odd: "1"},
            *({name: odd} for name in ["q", "o", "p", "health", "source", "id__in", "id__regex", *fields]),
        ]:
            assert admin_client.get(path, query).status_code in (200, 302, 400), (path, query)
        chosen = {"action": "delete_selected", "_selected_action": odd}
        assert admin_client.post(path, chosen).status_code in (200, 302, 400), path
    lookup = {"app_label": "scraper", "model_name": "story", "field_name": "source", "term": odd}
    assert admin_client.get("/admin/autocomplete/", lookup).status_code in (200, 400)
