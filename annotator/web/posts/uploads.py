import tempfile
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler


class NamelessUploads(TemporaryFileUploadHandler):
    """Django's own temporary file has a name, so a killed server would leave the posts behind."""

    def new_file(self, *given: Any, **options: Any) -> None:
        super(TemporaryFileUploadHandler, self).new_file(*given, **options)
        nameless = tempfile.TemporaryFile(dir=settings.HOME)
        self.file: Any = UploadedFile(nameless, self.file_name, self.content_type, 0)

    def upload_interrupted(self) -> None:
        """There is nothing to remove."""
