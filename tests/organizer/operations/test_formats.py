import zipfile

import pytest

from organizer.operations.backups.archive import DATABASE, SECRET_KEY
from tests.organizer.operations.formats import SAVED, assert_whole
from tests.organizer.operations.installations import succeed

pytestmark = pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)


def test_a_data_folder_of_a_released_format_opens_whole(installation, saved):
    with zipfile.ZipFile(saved) as archive:
        archive.extractall(installation.data_dir, [DATABASE, SECRET_KEY])
    assert_whole(installation, saved)


def test_a_backup_of_a_released_format_is_restored_whole(installation, saved):
    succeed(installation, "restore", saved)
    assert_whole(installation, saved)
