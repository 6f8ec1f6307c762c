import zipfile

from annotator.formats.nameless import nameless_file


def test_no_folder_lists_it_and_each_reader_has_its_own_position(tmp_path):
    with nameless_file(tmp_path) as path:
        with path.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr("posts.txt", "Hello")
        assert list(tmp_path.iterdir()) == []
        with path.open("rb") as first, path.open("rb") as second:
            assert zipfile.ZipFile(first).read("posts.txt") == b"Hello"
            assert len(second.read()) == path.stat().st_size
