"""Directing the head in `gaze sim`."""

import csv
from pathlib import Path

import pytest

SIM = 'sim --out out --set image_size=160,120 --set frame_rate=10 '


def test_requests_are_made_at_their_times(gaze):
    output = gaze(
        SIM + "--duration 6 --at 3 park --at 0 'look_at 0.5 0.1' --at 1 'set home=-0.3,0' "
        "--at 2 'attend 9'"
    )
    with Path('out/scanpath.csv').open(newline='') as file:
        rows = list(csv.DictReader(file))
    assert (rows[25]['mode'], float(rows[25]['head_pan'])) == ('directed', pytest.approx(0.5, 0.03))
    assert (rows[-1]['mode'], float(rows[-1]['head_pan'])) == ('holding', pytest.approx(-0.3, 0.03))
    assert 'attend at 2 s was refused: nobody has the id 9' in output.err


@pytest.mark.parametrize(
    ('request_', 'cause'),
    [('1 nod', 'no request'), ("1 'cue 1'", 'cue PAN TILT'), ('soon park', 'a time in seconds')],
)
def test_a_malformed_request_is_refused_before_anything_runs(gaze, request_, cause):
    assert cause in gaze(f'{SIM} --at {request_}', status=1).err
    assert not Path('out').exists()
