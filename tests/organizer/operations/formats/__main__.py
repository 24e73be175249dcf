import json
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.organizer.operations.formats import FOLDER, HOLDINGS
from tests.organizer.operations.installations import holdings, new_installation, run_python, succeed

with TemporaryDirectory() as folder, zipfile.ZipFile(FOLDER / f"{sys.argv[1]}.zip", "x", zipfile.ZIP_LZMA) as saved:
    installation = new_installation(Path(folder))
    run_python(installation, "sample.fill()")
    with zipfile.ZipFile(succeed(installation, "backup")) as backup:
        for name in backup.namelist():
            saved.writestr(name, backup.read(name))
    held = holdings(installation)
    # The engine's own state may be rebuilt by a later format.
    for table in ("Centroid", "TopicCentroid", "Change", "Checkpoint", "WriterState"):
        del held["tables"][f"clustering.{table}"]
    saved.writestr(HOLDINGS, json.dumps(held))
