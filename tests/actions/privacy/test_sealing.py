import io

import pytest

from annotator.formats.sealed import PIECE, Broken, seal, unsealed
from tests.actions.privacy.traces import MARKER, stored_bytes
from tests.cast import json_lines


@pytest.mark.parametrize("size", [0, 5, PIECE, PIECE + 1])
def test_a_sealed_stream_opens_only_whole(size):
    seal([b"x" * size], target := io.BytesIO(), key := bytes(32), "name")
    sealed = target.getvalue()
    assert b"".join(unsealed(io.BytesIO(sealed), key, "name")) == b"x" * size
    for content, name in ((sealed[:-28], "name"), (sealed, "another")):
        with pytest.raises(Broken):
            list(unsealed(io.BytesIO(content), key, name))


def test_an_upload_waits_encrypted(study, ada):
    batch = ada.uploads(study, json_lines([{"text": f"I told {MARKER}."}]))
    assert (
        batch.state == "pending"
        and stored_bytes(study.project)
        and MARKER.encode() not in stored_bytes(study.project)
    )
