import pytest

from beamscout.errors import InputError
from beamscout.io.toml import read_toml
from beamscout.scene.scenario import Scenario


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[radar]\nslots = 5", "radar.slots: unknown key; move it above the first table"),
        ("snr_db = 5", r"snr_db: unknown key; move it under \[radar\] or under \[link\]"),
        ("[RADAR]", "did you mean radar"),
        ("[[radar]]", r"write it once, as \[radar\]"),
        ("slots = '5'", "slots: give a whole number that is at least 1 .*without quotes"),
        (
            "[link]\nsnr_db = nan",
            "link.snr_db: give a number that is at least -100 and at most 100",
        ),
        ("[[user]]\nposition_m = [1, inf]", r"user\[0\].position_m\[1\]: give a number"),
        ("[[user]]\nposition_m = {x = 1, y = 2}", r"user\[0\].position_m: Expected `array`"),
        ("\r\nslots =\xa05", r"line 2.*mend 'slots =\\xa05'"),
        ("format_version = '1'", "use 1, without quotes"),
        ("slots = " + "[" * 5000, "not TOML"),
        ("#" * 1_000_001, "over 1,000,000 bytes"),
    ],
    ids=range(12),
)
def test_a_message_names_the_cure(tmp_path, text, message):
    (tmp_path / "s.toml").write_bytes(text.encode())
    with pytest.raises(InputError, match=f"s.toml: .*{message}"):
        read_toml(tmp_path / "s.toml", Scenario)
