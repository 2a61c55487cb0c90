import pytest
from django.core.files.storage import FileSystemStorage

from config.assets import Storage
from tests.servers import ROOT


@pytest.mark.parametrize("backwards", [False, True])
def test_scripts_are_hashed_in_whichever_order_their_folder_lists_them(tmp_path, backwards):
    source, storage = FileSystemStorage(ROOT / "static"), Storage(location=tmp_path)
    names = sorted((f"js/{name}" for name in source.listdir("js")[1]), reverse=backwards)
    for name in names:
        with source.open(name) as file:
            storage.save(name, file)
    results = storage.post_process({name: (source, name) for name in names})
    assert [error for _, _, error in results if isinstance(error, Exception)] == []
    choices = (tmp_path / storage.stored_name("js/choices.js")).read_text()
    assert storage.stored_name("js/live.js").removeprefix("js") in choices
