from tests.support.followed import FOLDERS


def pytest_collection_modifyitems(config, items):
    """Check every fourth title, unless the whole corpus or some tests by name are asked for."""
    if config.getoption("--whole-corpus") or config.getoption("keyword"):
        return
    left_out = set(FOLDERS) - set(FOLDERS[::4])
    items[:] = [item for item in items if _folder_of(item) not in left_out]


def _folder_of(item):
    return item.callspec.params.get("folder") if hasattr(item, "callspec") else None
