"""The fault drill. `make drill` runs each fault in a new installation; CI runs them back to back in one."""

import os

import pytest

from tests.installation import ROOT
from tests.services.deployments import Embedded, ScaledOut
from tests.services.faults import EMBEDDED_FAULTS, SCALED_OUT_FAULTS, engine_throws
from tests.services.faulty_engine import POISONED_TITLE
from tests.services.outlets import Newsstand

FAULTS = {Embedded: EMBEDDED_FAULTS, ScaledOut: SCALED_OUT_FAULTS}


def run_drill(set_up, faults, folder):
    deployment = set_up(folder, DJANGO_SETTINGS_MODULE="tests.services.faulty_engine.settings")
    deployment.environment["PYTHONPATH"] += f"{os.pathsep}{ROOT}"
    # Under a limit on file size, Python would leave a cut-off bytecode file behind.
    deployment.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    with deployment:
        newsstand = Newsstand(deployment)
        for fault in faults:
            print(f"Fault: {fault.__name__}")
            fault(deployment, newsstand)
        # News that comes afterwards shows that every process is back at work.
        newsstand.publish()
        newsstand.check_all_came_through(set_aside=[POISONED_TITLE] if engine_throws in faults else [])


@pytest.mark.drill
@pytest.mark.parametrize(("set_up", "fault"), [(set_up, fault) for set_up in FAULTS for fault in FAULTS[set_up]])
def test_every_story_comes_through_a_fault(set_up, fault, tmp_path):
    run_drill(set_up, [fault], tmp_path)


@pytest.mark.services
@pytest.mark.parametrize("set_up", FAULTS)
def test_every_story_comes_through_one_fault_after_another(set_up, tmp_path):
    run_drill(set_up, FAULTS[set_up], tmp_path)
