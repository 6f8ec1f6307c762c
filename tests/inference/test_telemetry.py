import os
import subprocess
import sys


def test_onnx_runtime_makes_no_device_identifier(tmp_path):
    bare = {"HOME": str(tmp_path), "PATH": os.defpath}
    subprocess.run(
        [sys.executable, "-c", "import inference.encoders.runtime"], env=bare, check=True
    )
    assert not list(tmp_path.rglob("*onnxruntime*"))
