"""Reaches into an installation that runs in processes of its own."""

import json

from tests.installation import Installation


def new_installation(folder, **variables):
    folder.mkdir(exist_ok=True)
    installation = Installation(folder)
    installation.environment |= variables
    return installation


def succeed(installation, *arguments):
    result = installation.run(*map(str, arguments))
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def refuse(installation, *arguments):
    result = installation.run(*map(str, arguments))
    assert result.returncode != 0, result.stdout
    assert "Traceback" not in result.stderr
    return result.stderr


def run_python(installation, code):
    prelude = (
        "from organizer.operations.upgrading import migrate_if_needed; migrate_if_needed(); "
        "from tests.organizer.operations import sample"
    )
    return succeed(installation, "shell", "--no-imports", "-c", f"{prelude}\n{code}")


def holdings(installation):
    """Every row of every model, the result of a search, and the secret key."""
    stored = json.loads(run_python(installation, "sample.print_holdings()"))
    return stored | {"secret_key": (installation.data_dir / "secret_key").read_text()}
