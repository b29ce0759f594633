from functools import cache
from types import SimpleNamespace as Message

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import MS, START, BagBuilder, video_packets, walk

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.media.decode import Decoder
from gaze_active_sampling.media.packets import PacketDecoder
from gaze_active_sampling.media.recording import open_recording

FRAMES = list(walk(30, (168, 120)))  # a width whose rows the decoder pads


def record(folder, packets, form='foxglove', label='h264', by_sending=False):
    with BagBuilder(folder / 'bag') as bag:
        for place, (number, data) in enumerate(packets):
            stamp = START + (place if by_sending else number) * 100 * MS
            bag.packet(form, label, data, START + place * 100 * MS, stamp)
    return open_recording(bag.path)


def numbers_in(recording):
    """Each frame's number by its stamp, having checked that it shows that number's picture."""
    numbers = []
    for frame in recording:
        errors = [cv2.absdiff(frame.image, original).mean() for original in FRAMES]
        numbers.append((frame.stamp - START) // (100 * MS))
        assert np.argmin(errors) == numbers[-1]
        assert min(errors) < 8
    return numbers


@pytest.mark.parametrize(
    ('form', 'label', 'encoder'),
    [
        ('compressed', 'h264', 'libx264'),
        ('foxglove', 'h264', 'libx264'),
        ('foxglove', 'h265', 'libx265'),
        ('ffmpeg', 'libx264', 'libx264'),
        ('ffmpeg', 'h264;nv12;bgr8;rgb8', 'libx264'),
        ('ffmpeg', 'hevc_nvenc', 'libx265'),
    ],
)
def test_video_in_a_bag_gives_every_picture_at_its_stamp(tmp_path, form, label, encoder):
    recording = record(tmp_path, video_packets(FRAMES, encoder, tune='zerolatency'), form, label)
    assert numbers_in(recording) == numbers_in(recording) == [*range(30)]


@pytest.mark.parametrize('by_sending', [False, True])
def test_pictures_that_are_sent_out_of_order_get_their_own_stamps(tmp_path, by_sending):
    packets = video_packets(FRAMES, bf='2', b_strategy='0')
    assert packets != sorted(packets)
    assert numbers_in(record(tmp_path, packets, by_sending=by_sending)) == [*range(30)]


@pytest.mark.parametrize('b_frames', ['0', '2'])
def test_a_recording_that_starts_between_key_frames_begins_at_the_next(tmp_path, b_frames):
    recording = record(tmp_path, video_packets(FRAMES, bf=b_frames)[4:])
    assert numbers_in(recording) == [*range(10, 30)]
    assert recording.skipped == 6
    assert next(recording.numbered())[0] == 6


def test_settings_in_a_message_of_their_own_are_no_frame(tmp_path):
    (_, first), *rest = video_packets(FRAMES, bf='0')
    picture = first.index(b'\0\0\1\x65')
    recording = record(tmp_path, [(0, first[:picture]), (0, first[picture:]), *rest])
    assert (numbers_in(recording), recording.skipped) == ([*range(30)], 0)


@pytest.mark.parametrize('junk', [b'', b'junk' * 50])
def test_a_damaged_packet_is_skipped_and_the_video_goes_on(tmp_path, junk):
    packets = video_packets(FRAMES, bf='0')
    packets[9] = 9, junk
    recording = record(tmp_path, packets)
    assert (numbers_in(recording), recording.skipped) == ([*range(9), *range(10, 30)], 1)


@cache
def sound_packets():
    return video_packets(FRAMES[:12], bf='0')


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 60), st.integers(0, 255)), max_size=9))
def test_after_any_wrong_bytes_the_next_key_frame_is_whole(faults):
    packets = [bytearray(data) for _, data in sound_packets()]
    for number, place, value in faults:
        packets[number][place % len(packets[number])] = value
    decoder, images = PacketDecoder(), []
    for number, data in enumerate(packets):
        stamp = Message(sec=number, nanosec=0)
        images += decoder.images(Message(timestamp=stamp, frame_id='', data=data, format='h264'))
    good = [image for image in images + decoder.flush() if not isinstance(image, InputError)]
    assert min(cv2.absdiff(Decoder().message(image), FRAMES[11]).mean() for image in good[-2:]) < 8


def test_an_unknown_codec_is_named(tmp_path):
    with pytest.raises(InputError, match="unknown video codec 'prores'"):
        list(record(tmp_path, [(0, b'data')], label='prores'))
