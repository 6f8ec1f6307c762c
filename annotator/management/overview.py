"""What `pathways help` prints. Django's own list would bury these among its developer tools."""

from django.core.management import get_commands, load_command_class

SECTIONS = {
    "Running": "serve demo doctor fetch_models backup restore",
    "Projects": "import_posts export_dataset agreement findings erase",
    "Models": "train export_model import_model allow_llm",
    "Files, with nothing stored": "pathway screen predict deidentify summarize check_summary",
    "Accounts": "changepassword remove_second_factor",
}


def overview() -> str:
    lines = [
        "Usage: pathways [COMMAND]. With no command, it serves. COMMAND --help gives the flags."
    ]
    for title, names in SECTIONS.items():
        lines += ["", title]
        for name in names.split():
            lines.append(f"  {name:22}{load_command_class(get_commands()[name], name).help}")
    return "\n".join(lines)
