from pathlib import Path

import numpy as np
import pytest

from helpers.errors import InputError
from helpers.gaze import read_scene
from helpers.gaze.traces import read_traces

CASES = Path(__file__).parent / "cases"


def traces_of(text):
    Path("t.csv").write_text(text)
    return read_traces("t.csv")


def test_no_participant_vanishes(capsys):
    assert set(read_traces(CASES / "traces-condition-singular.csv")) == {
        ("street", "minimal"),
        ("street", "distractors"),
    }
    traces_of("condition,t,qx,qy,qz,qw,pupil\nbusy,0,0,0,0,1,3")
    said = capsys.readouterr().out
    assert "no trial is compared with busy" in said and "left pupil" in said


def test_milliseconds_are_not_read_as_seconds():
    assert len(read_traces(CASES / "traces-ms-250hz.csv")["", ""][0]) == 1
    rows = "".join(f"\n{ms},0,{np.sin(ms / 1000)},0,{np.cos(ms / 1000)}" for ms in range(0, 401, 4))
    assert traces_of("time_ms,qx,qy,qz,qw" + rows)["", ""][0][:, 1] == pytest.approx(np.sin([0, 0.2, 0.4]))
    with pytest.raises(InputError, match=r"row 3.*milliseconds"):
        traces_of("t,qx,qy,qz,qw" + rows)


def test_a_missing_time_is_named_alone():
    with pytest.raises(InputError, match=r"needs \(t or time[^;]*\)"):
        read_traces(CASES / "traces-no-time.csv")


@pytest.mark.parametrize("row", ["0.2,0,0,0,nan", "0.2,0,0,0", "0.2,0,0,1,1", "nan,0,0,0,1", "0,0,0,0,1"])
def test_a_faulty_sample_is_refused_by_its_row(row):
    with pytest.raises(InputError, match="row 3"):
        traces_of(f"t,qx,qy,qz,qw\n0,0,0,0,1\n{row}")


def test_an_entity_needs_a_place():
    with pytest.raises(InputError, match="'the bench' has no place"):
        read_scene(CASES / "scene-entity-without-place.yaml")
