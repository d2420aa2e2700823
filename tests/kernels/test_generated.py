from tools import generate_rtl


def test_the_systemverilog_packages_are_current():
    for path, text in generate_rtl.files().items():
        assert path.read_text() == text, "run `make generate`"
