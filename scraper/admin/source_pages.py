"""Extra admin pages for sources: OPML import and export, the preview, and the confirmation of a removal."""

from copy import copy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminErrorList, AdminForm
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from scraper.models import Source, Story
from scraper.parsing.items import ReadError
from scraper.sources.editing import reset_fetch_state
from scraper.sources.removal import remove_source
lazy from scraper.parsing.opml import MAX_BYTES
lazy from scraper.sources.preview import preview_source
lazy from scraper.sources.subscriptions import export_opml, import_opml

SOURCE_LIST = "admin:scraper_source_changelist"
PROBLEMS_SHOWN = 10


class OpmlForm(forms.Form):
    file = forms.FileField(label="OPML file", help_text="Its folders become categories.")
    full_text = forms.BooleanField(label="Fetch each article's text", required=False, initial=True)


def _page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    context |= {**admin.site.each_context(request), "opts": Source._meta, "title": title}
    return TemplateResponse(request, f"admin/scraper/source/{template}", context)


def import_page(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("scraper.add_source"):
        raise PermissionDenied
    form = OpmlForm(request.POST, request.FILES) if request.method == "POST" else OpmlForm()
    if form.is_valid():
        try:
            body = form.cleaned_data["file"].read(MAX_BYTES + 1)
            result = import_opml(body, full_text=form.cleaned_data["full_text"])
        except ReadError as error:
            form.add_error("file", str(error))
        else:
            messages.success(request, str(result))
            for problem in result.problems[:PROBLEMS_SHOWN]:
                messages.warning(request, f"Left out {problem}")
            if len(result.problems) > PROBLEMS_SHOWN:
                messages.warning(request, f"Left out {len(result.problems) - PROBLEMS_SHOWN} more.")
            return redirect(SOURCE_LIST)
    return _page(request, "import.html", "Import sources from OPML", form=form)


def export_page(request: HttpRequest) -> HttpResponse:
    if not admin.site.get_model_admin(Source).has_view_permission(request):
        raise PermissionDenied
    headers = {"Content-Disposition": 'attachment; filename="sources.opml"'}
    return HttpResponse(export_opml(), content_type="text/x-opml; charset=utf-8", headers=headers)


def preview_page(request: HttpRequest, model_admin: admin.ModelAdmin[Source], saved: Source | None) -> HttpResponse:
    """Answers "Test this source": shows what the typed values would fetch, above the form. Nothing is saved."""
    if not (model_admin.has_change_permission(request, saved) if saved else model_admin.has_add_permission(request)):
        raise PermissionDenied
    form = model_admin.get_form(request, saved, change=bool(saved))(request.POST, instance=copy(saved))
    context = {
        **admin.site.each_context(request),
        "title": "Change source" if saved else "Add source",
        "original": saved,
        "is_popup": False,
        "inline_admin_formsets": [],
    }
    if form.is_valid():
        typed = copy(form.instance)
        reset_fetch_state(typed)
        context["preview"] = preview_source(typed)
    sections: Any = model_admin.get_fieldsets(request, saved)
    page_form = AdminForm(form, sections, {}, model_admin.get_readonly_fields(request), model_admin)
    context |= {"adminform": page_form, "errors": AdminErrorList(form, []), "media": model_admin.media}
    return model_admin.render_change_form(request, context, add=not saved, change=bool(saved), obj=saved)


def removal_page(request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse:
    may_delete_stories = request.user.has_perm("scraper.delete_story")
    if choice := request.POST.get("stories"):
        with_stories = choice == "delete"
        if with_stories and not may_delete_stories:
            raise PermissionDenied
        removed = list(sources)
        admin.site.get_model_admin(Source).log_deletions(request, sources)
        count = Story.objects.filter(source__in=sources.values("pk")).count()
        deleted = sum(remove_source(source, with_stories=with_stories) for source in removed)
        subject = str(removed[0]) if len(removed) == 1 else f"{len(removed)} sources"
        outcome = f"Stories deleted: {deleted:,}." if with_stories else f"Stories kept: {count:,}."
        if with_stories and count > deleted:
            outcome += f" Kept, as another source lists them: {count - deleted:,}."
        messages.success(request, f"Removed {subject}. {outcome}")
        return redirect(SOURCE_LIST)
    return _page(
        request,
        "remove.html",
        "Remove sources" if len(sources) > 1 else "Remove source",
        sources=sources,
        story_count=Story.objects.filter(source__in=sources.values("pk")).count(),
        may_delete_stories=may_delete_stories,
        selected=request.POST.getlist("_selected_action"),
        select_across=request.POST.get("select_across", "0"),
    )
