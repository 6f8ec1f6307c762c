import json

import pytest

from annotator.formats.posts.reading import read_records
from annotator.formats.posts.records import Reading


@pytest.fixture
def read(tmp_path):
    def run(name, content, **options):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        reading = Reading(**options)
        run.found = reading.found
        return list(read_records(tmp_path / name, reading))

    return run
