"""Messages carry the signals exactly, and nonsense is refused."""

import math
import tracemalloc
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from rig import header

from gaze_active_sampling import Camera, InputError, msg
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.media.intrinsics import read_camera
from gaze_active_sampling.nodes.support import convert
from gaze_active_sampling.nodes.support.arguments import widen_lists
from gaze_active_sampling.nodes.support.camera_output import camera_info
from gaze_active_sampling.signals import Eyes, Face, FrameInfo, Person

angles = st.floats(-7, 7)
counts = st.integers(0, 2**31)
lenses = st.sampled_from(
    [((), False), ((0.1, 0.2, 0.3, 0.4), True), ((-0.2,) * 5, False), ((0.1,) * 8, False)]
)
cameras = st.builds(
    lambda focal, centre, lens: Camera(64, 48, focal, focal / 3, centre, centre / 7, *lens),
    st.floats(10, 900),
    st.floats(0, 64),
    lenses,
)
infos = st.builds(
    FrameInfo,
    number=counts,
    resets=counts,
    stamp=st.integers(-(2**62), 2**62),
    view=st.builds(View, cameras, angles, angles, angles),
    has_joints=st.booleans(),
    clear=st.booleans(),
    base_turn=st.tuples(angles, angles),
    delay=angles,
    reversals=st.tuples(counts, counts),
)
pairs = st.tuples(angles, angles)
faces = st.builds(Face, pairs, pairs, angles, angles, st.tuples(st.booleans(), st.booleans()))
# Every field that Person has, so that one which no message carries fails here.
kinds = {'id': counts, 'face': st.none() | faces, 'in_view': st.booleans(), 'face_offset': pairs}
people = st.lists(
    st.builds(Person, **{field.name: kinds.get(field.name, angles) for field in fields(Person)}),
    max_size=3,
    unique_by=lambda person: person.face and person.face.left,
)


def in_numpy(value):
    """A signal with NumPy's scalars for Python's, as arithmetic on arrays leaves them."""
    if is_dataclass(value):
        own = (field.name for field in fields(value) if field.init)
        return replace(value, **{name: in_numpy(getattr(value, name)) for name in own})
    if isinstance(value, tuple):
        return tuple(map(in_numpy, value))
    return np.array(value)[()] if isinstance(value, int | float) else value


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def choice():
    info = msg.FrameInfo(width=64, height=48, fx=50.0, fy=50.0)
    surprise = convert.image_message(np.ones((3, 4), np.float32), header(0))
    salience = msg.Salience(info=info, surprise=surprise, points=[1.0, 2.0])
    return msg.Choice(salience=salience, regime=msg.Gaze.LEVY)


@given(infos)
def test_frame_info_survives_the_wire_bit_for_bit(info):
    assert convert.read_info(sent(convert.info_message(info))) == info


@given(infos, people)
def test_tracks_survive_the_wire_bit_for_bit_whatever_types_their_numbers_have(info, known):
    eyes = Eyes(info, tuple(person.face for person in known if person.face), tuple(known))
    written = in_numpy(eyes)
    message = convert.tracks_message(written, header(0), convert.info_message(written.info))
    assert convert.read_tracks(sent(message)) == eyes


@given(cameras)
def test_a_camera_survives_camera_info_bit_for_bit(camera):
    assert read_camera(sent(camera_info(camera, header(0)))) == camera


@pytest.mark.parametrize(('shape', 'kind'), [((5, 8), 'f4'), ((5, 8), 'u1'), ((5, 8, 3), 'u1')])
def test_cv_bridge_reads_our_maps_and_pictures(shape, kind):
    bridge = pytest.importorskip('cv_bridge').CvBridge()
    pixels = np.random.default_rng(0).uniform(0, 255, shape).astype(kind)[:, ::2]
    back = bridge.imgmsg_to_cv2(sent(convert.image_message(pixels, header(0))))
    assert back.dtype == pixels.dtype
    assert np.array_equal(back, pixels)


def test_a_map_of_doubles_is_sent_as_its_encoding_says():
    message = sent(convert.image_message(np.array([[0.5, 2.0]]), header(0)))
    assert (message.encoding, message.step) == ('32FC1', 8)
    assert np.frombuffer(message.data, np.float32).tolist() == [0.5, 2.0]


def test_a_large_picture_is_copied_once():
    pixels = np.zeros((1080, 1920, 3), np.uint8)
    tracemalloc.start()
    convert.image_message(pixels, header(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert pixels.nbytes <= peak < 1.2 * pixels.nbytes


@pytest.mark.parametrize(
    ('path', 'value', 'words'),
    [
        ('salience.info.version', 2, 'version is 2'),
        ('salience.info.pan', math.nan, 'pose is not finite'),
        ('salience.info.fx', 0.0, 'focal'),
        ('salience.points', [1.0], 'not pairs'),
        ('salience.points', [math.nan, 1.0], 'outside the image'),
        ('salience.points', [1.0, 60.0], 'outside the image'),
        ('salience.surprise.width', 5, 'not a whole 32FC1'),
        ('salience.surprise.data', b'\xff' * 48, 'surprise is not finite'),
        ('disorder', math.inf, 'disorder is not finite'),
        ('regime', 'walk', "'walk' is not a regime"),
    ],
)
def test_a_message_that_no_stage_can_have_sent_is_refused(path, value, words):
    message = part = choice()
    assert convert.read_choice(message).regime == 'levy'
    *parents, name = path.split('.')
    for parent in parents:
        part = getattr(part, parent)
    setattr(part, name, value)
    with pytest.raises(InputError, match=words):
        convert.read_choice(message)


@pytest.mark.parametrize(
    ('text', 'widened'),
    [
        ('a: [-1, 0.5]  # é [1, 2.0]', 'a: [-1.0, 0.5]  # é [1, 2.0]'),
        ('é:\n  b:\n  - 1e-3\n  - 2\n', 'é:\n  b:\n  - 1e-3\n  - 2.0\n'),
        ('a: [1, -1]', 'a: [1, -1]'),
        ("a: ['1', 0.5]", "a: ['1', 0.5]"),
    ],
)
def test_only_lists_that_mix_whole_numbers_and_fractions_are_rewritten(text, widened):
    assert widen_lists(text, 'file') == widened
