import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.clustering.news import stories
from tests.clustering.test_commands import write_stories
from tests.installation import ROOT

# In a new process, since this one may have imported them already.
WITHOUT_OPTIONAL_PACKAGES = """
import sys
sys.modules.update(matplotlib=None, sklearn=None, feedparser=None)
from organizer.cli import main
main()
"""


@pytest.mark.parametrize("task", ["detection", "tracking"])
def test_a_plot_without_matplotlib_is_refused_before_the_file_is_read(tmp_path, monkeypatch, task):
    monkeypatch.setitem(sys.modules, "matplotlib", None)

    with pytest.raises(CommandError, match=r'pip install "\.\[plot\]"'):
        call_command("evaluate", task, tmp_path / "missing.jsonl", "--plot", tmp_path / "plot.svg")


@pytest.mark.parametrize("command", ["fit_scorer", "fit_tracker"])
def test_fitting_without_scikit_learn_is_refused_before_the_file_is_read(tmp_path, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "sklearn", None)

    with pytest.raises(CommandError, match="pip install scikit-learn"):
        call_command(command, tmp_path / "missing.jsonl", "--output", tmp_path / "weights.json")


@pytest.mark.parametrize("task", ["detection", "tracking"])
def test_evaluation_needs_no_optional_package(tmp_path, task):
    file = write_stories(tmp_path / "news.jsonl", stories(["fire", "vote"], 6))
    command = [sys.executable, "-c", WITHOUT_OPTIONAL_PACKAGES, "evaluate", task, file]

    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1])["cost"] == 0
