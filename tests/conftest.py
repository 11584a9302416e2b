def pytest_addoption(parser):
    parser.addoption(
        "--whole-corpus", action="store_true", help="give CP-SAT every corpus case, not a sample"
    )
