"""The `pathways` command: bring up what the words need, then hand them to Django."""

import gc
import os
import signal
import sys
from contextlib import ExitStack

from annotator import __version__
from annotator.config.home import enter_demo_home
from annotator.domain.errors import Refusal

NEVER_USE_DATABASE = {
    "check_summary",
    "benchmark",
    "check",
    "update_translations",
    "deidentify",
    "fetch_models",
    "doctor",
}  # `doctor` opens it itself.
USE_DATABASE_WITH_PROJECT = {"predict", "summarize"}
GC_THRESHOLD = 100_000  # At the default, a quarter of start-up goes on looking for garbage.


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    # Under an ASCII locale, Python leaves the other bytes of an argument undecoded.
    words = [
        os.fsencode(word).decode(errors="surrogateescape") if _is_name(at) else word
        for at, word in enumerate(sys.argv)
        if at
    ]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    if words[0] in ("version", "--version"):
        print(f"Pathways {__version__}")
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.config.settings"
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Unwind as Ctrl-C does, so that the database stops. A hang-up ignored by nohup stays so.
        if ending != signal.SIGHUP or signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    try:
        if words[0] == "demo":
            enter_demo_home()
        _execute(words)
    except (Refusal, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _is_name(position: int) -> bool:
    return sys.argv[position - 1] in ("--project", "--author")


def _needs_database(words: list[str]) -> bool:
    from django.core.management import get_commands

    if words[0] not in get_commands().keys() - NEVER_USE_DATABASE or {"-h", "--help"} & set(words):
        return False
    names_project = any(word.startswith("--proj") for word in words)
    return names_project or words[0] not in USE_DATABASE_WITH_PROJECT


def _execute(words: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line

    django.setup()
    from annotator.config.preparation import compile_translations, open_database
    from annotator.management.overview import overview

    compile_translations()
    if words in (["help"], ["-h"], ["--help"]):
        print(overview())
        return
    with ExitStack() as stack:
        if _needs_database(words):
            stack.enter_context(open_database(words[0]))
        execute_from_command_line(["pathways", *words])


if __name__ == "__main__":
    main()
