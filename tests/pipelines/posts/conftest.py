import pytest

from tests.cast import command, json_lines


@pytest.fixture
def imports(db, tmp_path):
    def run(content, *flags, name="posts.jsonl", project="p"):
        content = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else json_lines(content)
        )
        return command("import_posts", tmp_path / name, "--project", project, "--json", *flags)

    return run
