"""constraints.txt is generated. When one of these fails, run `make lock`."""

import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.installation import ROOT

SYSTEMS = {"linux": ("Linux", "posix"), "darwin": ("Darwin", "posix"), "win32": ("Windows", "nt")}


def lines_of(path):
    return [line for each in path.read_text().splitlines() if (line := each.partition("#")[0].strip())]


def declared():
    lines = [line for path in ROOT.glob("requirements*.txt") for line in lines_of(path) if not line.startswith("-r ")]
    lines += tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    return list(map(Requirement, lines))


def applies(requirement, **environment):
    return not requirement.marker or requirement.marker.evaluate(environment)


def locked(**environment):
    versions = {}
    for pin in map(Requirement, lines_of(ROOT / "constraints.txt")):
        [exact] = pin.specifier
        assert exact.operator == "=="
        if applies(pin, **environment):
            assert pin.name not in versions
            versions[pin.name] = exact.version
    return versions


def is_met(requirement, versions):
    version = versions.get(canonicalize_name(requirement.name))
    return version is not None and requirement.specifier.contains(version, prereleases=True)


@pytest.mark.parametrize("platform", SYSTEMS)
def test_every_requirement_is_locked_to_a_version_that_it_allows(platform):
    system, os_name = SYSTEMS[platform]
    versions = locked(
        sys_platform=platform,
        platform_system=system,
        os_name=os_name,
    )

    assert [str(each) for each in declared() if not is_met(each, versions)] == []


def test_what_the_requirements_need_in_turn_is_locked_too():
    versions, waiting, seen = locked(), declared(), set()
    while waiting:
        requirement = waiting.pop()
        assert is_met(requirement, versions), str(requirement)
        for extra in ("", *requirement.extras):
            if (requirement.name, extra) not in seen:
                seen.add((requirement.name, extra))
                needs = map(Requirement, metadata.requires(requirement.name) or [])
                waiting += [each for each in needs if applies(each, extra=extra)]


def test_the_lock_names_no_registry_or_path():
    assert "/" not in (ROOT / "constraints.txt").read_text()
