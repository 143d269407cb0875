from e2e.conftest import home, local_model, new_home, site, web_model  # noqa: F401
