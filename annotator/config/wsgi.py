import os
import warnings

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.config.settings")
# Static files are served from where they lie, so there is no STATIC_ROOT to find.
warnings.filterwarnings("ignore", message="No directory at")
application = get_wsgi_application()
reverse("home")  # Loads every view now, so that the first visitor does not wait for it.
