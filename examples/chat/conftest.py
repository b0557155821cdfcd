from holdshort.testing import start_holdshort  # noqa: F401
