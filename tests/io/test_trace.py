import numpy as np
import pytest

from beamscout.errors import InputError
from beamscout.io.trace import read_trace, read_traces

TABLE = np.random.default_rng(0).uniform(-20, -5, (12, 4)).round(2)
HEADER = "beam_0,beam_1,beam_2,beam_3\n"
LINES = [",".join(map(str, row)) + "\n" for row in TABLE.tolist()]
BODY = "".join(LINES)


def labelled(label):
    return "".join(f"{label(n)},{line}" for n, line in enumerate(LINES))


SAVED = {
    "clean": HEADER + BODY,
    "byte-order mark": "\ufeff" + BODY,
    "CRLF": (HEADER + BODY).replace("\n", "\r\n"),
    "semicolons": (HEADER + BODY).replace(",", ";").replace(".", ","),
    "tabs": (HEADER + BODY).replace(",", "\t"),
    "numpy.savetxt": "# powers, dB\n" + BODY.replace(",", "  "),
    "title": "Drive 7,,,\nSite,2\n\n" + HEADER + BODY,
    "empty rows": HEADER + "\n" + ",,,\n".join(LINES) + "\n\n",
    "trailing commas": (HEADER + BODY).replace("\n", ",\n"),
    "numbered header": "0,1,2,3\n" + BODY,
    "angles as header": "-30,-10,10,30\n" + BODY,
    "pandas": ",0,1,2,3\n" + labelled(str),
    "time": "Time (s)," + HEADER + labelled(lambda n: n**2 / 7),
    "time last": HEADER.replace("\n", ",t_ms\n") + BODY.replace("\n", ",5\n"),
    "remarks": HEADER.replace("\n", ",status\n") + BODY.replace("\n", ",checked\n"),
    "columns out of order": "".join(
        ",".join(line.strip().split(",")[::-1]) + "\n" for line in [HEADER, *LINES]
    ),
    "bare index": labelled(lambda n: n + 1),
    "bare epoch": labelled(lambda n: 1.7e9 + n**2),
    "bare dates": labelled(lambda n: f"2024-05-01 10:00:{n:02}"),
    "index of any name": "k," + HEADER + labelled(str),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it_is_the_clean_one(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    np.testing.assert_array_equal(read_trace(tmp_path / "t.csv"), TABLE)


def test_a_folder_gives_its_tables(tmp_path):
    np.save(tmp_path / "b.npy", np.c_[np.arange(12), TABLE])
    (tmp_path / "a.csv").write_text(BODY)
    (tmp_path / "notes.txt").write_text("sunny")
    traces = read_traces([tmp_path])
    assert list(traces) == [str(tmp_path / "a.csv"), str(tmp_path / "b.npy")]
    np.testing.assert_array_equal(list(traces.values()), [TABLE, TABLE])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((HEADER + BODY + "-1,,-3,-4\n").encode(), "line 14, column 2 is empty"),
        ((HEADER + "-1,,,\n" + BODY).encode(), "line 2, column 2 is empty"),
        ((BODY + "-1,-2").encode(), "line 13, column 3 is empty"),
        ((HEADER + "-1,-2,NaN,-4\n" + BODY).encode(), "line 2, column 3 is 'NaN'"),
        (labelled(lambda n: 3 + n**2 / 90).encode(), "may be a time"),
        ((HEADER + "#DIV/0!,-2,-3,-4\n" + BODY).encode(), "line 2, column 1 is '#DIV/0!'"),
        (HEADER.encode(), "no row of numbers"),
        (b"", "no row of numbers"),
        (BODY.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"t.csv: .*{cause}"):
        read_trace(tmp_path / "t.csv")


def test_a_wrong_array_is_refused(tmp_path):
    path = tmp_path / "t.npy"
    np.save(path, TABLE + 0j)
    with pytest.raises(InputError, match="real powers"):
        read_trace(path)
    for size in (200, 0):
        path.write_bytes(path.read_bytes()[:size])
        with pytest.raises(InputError, match="whole NPY"):
            read_trace(path)


def lobes():
    return 10 * np.log10(1 + 15 * np.sinc((np.arange(16) - np.arange(4, 10)[:, None]) / 4) ** 2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_header_of_uneven_angles_is_not_a_row_of_powers(tmp_path, order):
    angles = np.degrees(np.arcsin(np.linspace(-0.8, 0.8, 16))).round()[::order]
    np.savetxt(tmp_path / "drive.csv", np.vstack([angles, lobes()]), delimiter=",")
    np.testing.assert_allclose(read_trace(tmp_path / "drive.csv"), lobes())


def test_a_column_of_other_numbers_is_not_taken_for_a_beam(tmp_path):
    header = ",".join([*(f"beam_{n}" for n in range(16)), "best_beam"])
    table = np.c_[lobes(), lobes().argmax(axis=1)]
    np.savetxt(tmp_path / "drive.csv", table, delimiter=",", header=header, comments="")
    with pytest.raises(InputError, match="'best_beam' is not headed as the beams are"):
        read_trace(tmp_path / "drive.csv")
