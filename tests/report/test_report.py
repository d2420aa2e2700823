from beamscout.report.cycles import print_cycles
from beamscout.report.tables import Column, print_table


def test_text_stays_text_and_no_digit_is_cut(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    columns = [Column("name", "name"), Column("n", "n", ",d")]
    print_table("[/bold] :smile:", columns, [{"name": "[red]x[/red]", "n": 123_456_789_012}])
    out = capsys.readouterr().out
    assert all(text in out for text in ("[/bold] :smile:", "[red]x[/red]", "123,456,789,012"))


def test_cycles_are_per_job_and_marked(capsys):
    print_cycles({"matched_filter": 8000, "music": 0, "total": 9000}, beams=4, cells=0)
    out = capsys.readouterr().out
    assert all(text in out for text in ("2,000", "200,000", "simulated", "published"))
    assert "music" not in out
