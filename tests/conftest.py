from hypothesis import HealthCheck, Phase, settings

# Each names its parent, so that none inherits from the profile that Hypothesis loads where CI is set.
settings.register_profile(
    "quick",
    settings.get_profile("default"),
    max_examples=80,
    derandomize=True,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a board takes minutes, so it is left to "long"
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=200)
settings.register_profile(
    "long",
    settings.get_profile("default"),
    max_examples=5000,
    deadline=None,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--whole-corpus", action="store_true", help="take every corpus case in the slow checks, not a sample"
    )
    parser.addoption("--browser", choices=["chromium", "firefox"], default="chromium", help="for tests/pages")
