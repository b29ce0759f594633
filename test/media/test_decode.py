import contextlib
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import texture

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.media.decode import ENCODINGS, Decoder, decode_compressed, decode_image

BGR = cv2.GaussianBlur(texture(64, 48), (0, 0), 1.5)
BGR[:4, :4] = 255
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)
OPAQUE = np.full_like(GREY, 255)
CHROMA = np.full_like(GREY, 99)


def mosaic(pattern):
    raw = np.empty_like(GREY)
    for place, colour in enumerate(pattern):
        cells = np.s_[place // 2 :: 2, place % 2 :: 2]
        raw[cells] = BGR[..., 'bgr'.index(colour)][cells]
    return raw


LOSSLESS = {
    'mono8': (GREY, GREY),
    '8UC1': (GREY, GREY),
    'bgr8': (BGR, BGR),
    '8UC3': (BGR, BGR),
    'rgb8': (BGR[..., ::-1], BGR),
    'bgra8': (np.dstack([BGR, OPAQUE]), BGR),
    '8UC4': (np.dstack([BGR, OPAQUE]), BGR),
    'rgba8': (np.dstack([BGR[..., ::-1], OPAQUE]), BGR),
    'yuyv': (np.dstack([GREY, CHROMA]), GREY),
    'yuv422_yuy2': (np.dstack([GREY, CHROMA]), GREY),
    'uyvy': (np.dstack([CHROMA, GREY]), GREY),
    'yuv422': (np.dstack([CHROMA, GREY]), GREY),
    '32FC1': (GREY / np.float32(255), GREY),
    '64FC1': (GREY.astype(float), GREY),
}


def decode(pixels, encoding, padding=0, decoder=None):
    rows = np.frombuffer(pixels.tobytes(), np.uint8).reshape(len(pixels), -1)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=255)
    fields = *pixels.shape[1::-1], rows.shape[1], encoding, pixels.dtype.byteorder == '>'
    return (decoder or Decoder()).image(rows.tobytes(), *fields)


@pytest.mark.parametrize('padding', [0, 3, 64])
@pytest.mark.parametrize('encoding', LOSSLESS)
def test_every_layout_gives_the_picture_also_with_padded_rows(encoding, padding):
    stored, picture = LOSSLESS[encoding]
    np.testing.assert_array_equal(decode(stored, encoding, padding), picture)


@pytest.mark.parametrize(('encoding', 'rows'), [('nv12', 24), ('nv21', 24), ('nv24', 96)])
def test_planar_frames_give_their_grey_plane_under_either_meaning_of_step(encoding, rows):
    data = GREY.tobytes() + bytes(64 * rows)
    for step in 64, len(data) // 48:
        np.testing.assert_array_equal(decode_image(data, 64, 48, step, encoding), GREY)


@pytest.mark.parametrize('pattern', ['rggb', 'bggr', 'gbrg', 'grbg'])
def test_bayer_gives_the_same_grey_picture_in_8_and_16_bits(pattern):
    picture = decode(mosaic(pattern), f'bayer_{pattern}8')
    assert np.abs(picture.astype(int) - GREY)[6:-1, 6:-1].mean() < 1.5
    deep = decode(mosaic(pattern).astype(np.uint16) << 4, f'bayer_{pattern}16')
    np.testing.assert_array_equal(deep, picture)


@pytest.mark.parametrize('order', '<>')
@pytest.mark.parametrize('bits', [8, 10, 12, 14, 16])
@pytest.mark.parametrize('encoding', ['mono16', '16UC1', 'bgr16', 'rgb16', 'rgba16'])
def test_16_bit_frames_equal_their_8_bit_originals(encoding, bits, order):
    stored, picture = LOSSLESS[encoding.replace('16', '8')]
    shifted, stretched = stored * 2.0 ** (bits - 8), np.round(stored * ((2**bits - 1) / 255))
    for deep in shifted, stretched:
        np.testing.assert_array_equal(decode(deep.astype(f'{order}u2'), encoding, 1), picture)


def test_a_dark_frame_in_a_12_bit_stream_stays_dark():
    decoder = Decoder()
    for picture in GREY, GREY // 8, 0 * GREY, GREY:
        deep = picture.astype(np.uint16) << 4
        np.testing.assert_array_equal(decode(deep, 'mono16', decoder=decoder), picture)


@pytest.mark.parametrize(
    ('encoding', 'kind', 'unit', 'hole'),
    [('32FC1', 'f4', 1, np.nan), ('32FC1', 'f4', 1, -np.inf), ('16UC1', 'u2', 1000, 0)],
)
def test_depth_without_a_reading_is_unknown_and_not_black(encoding, kind, unit, hole):
    depth, decoder = ((1 + GREY / 100) * unit).astype(kind), Decoder()
    whole = decode(depth, encoding, decoder=decoder)
    assert decoder.unknown is None
    holes = np.random.default_rng(0).random(GREY.shape) < 0.3
    picture = decode(np.where(holes, hole, depth).astype(kind), encoding, decoder=decoder)
    np.testing.assert_array_equal(decoder.unknown, holes)
    np.testing.assert_array_equal(picture[~holes], whole[~holes])
    assert np.abs(picture[holes] - np.median(whole)).max() <= 2


SMOOTH = cv2.resize(GREY, (320, 240), interpolation=cv2.INTER_CUBIC) / 255


@given(st.floats(-1e4, 1e4), st.floats(1, 1e4), st.sampled_from([1e-6, 1, 1e6]))
def test_a_float_picture_in_any_unit_keeps_its_contrast(offset, span, unit):
    picture = decode(((offset + span * SMOOTH) * unit).astype('f8'), '64FC1')
    assert np.corrcoef(picture.ravel(), SMOOTH.ravel())[0, 1] > 0.99
    assert picture.std() > 0.3 * 255 * SMOOTH.std()


@pytest.mark.parametrize(('offset', 'span'), [(29_000, 600), (0, 4095), (7_900, 300), (0, 1300)])
def test_hot_pixels_and_a_corrupt_frame_leave_a_16_bit_streams_scale_alone(offset, span):
    counts, decoder = (offset + span * SMOOTH).astype('u2'), Decoder()
    clean, hot = decode(counts, 'mono16'), counts.copy()
    assert clean.std() > 0.3 * 255 * SMOOTH.std()
    hot[0, 0], hot[90, 90] = 65535, 0
    first = decode(hot, 'mono16', decoder=decoder)
    assert np.abs(first.astype(int) - clean).mean() < 2
    decode(np.full_like(counts, 65535), 'mono16', decoder=decoder)
    np.testing.assert_array_equal(decode(hot, 'mono16', decoder=decoder), first)


def test_the_scale_follows_a_lasting_change_in_a_few_steps():
    decoder, means = Decoder(), []
    for n in range(100):  # a thermal camera that warms up, after a start with its shutter closed
        counts = 29_000 + 10 * n + 600 * SMOOTH if n > 4 else 65535 * SMOOTH
        picture = decode(counts.astype('u2'), 'mono16', decoder=decoder)
        means.append(picture.mean())
    assert picture.std() > 0.5 * 255 * SMOOTH.std()
    assert 1 <= (np.abs(np.diff(means)) > 10).sum() <= 6


def test_the_noise_of_a_blank_picture_is_not_stretched_into_a_pattern():
    noise = np.random.default_rng(0).normal(30_000, 20, (240, 320))
    assert decode(noise.astype('u2'), 'mono16').std() < 6


def test_a_frame_that_needs_no_conversion_is_not_copied():
    data = np.frombuffer(BGR.tobytes(), np.uint8)
    assert np.shares_memory(decode_image(data, 64, 48, 192, 'bgr8'), data)


@pytest.mark.parametrize(
    ('encoding', 'pixels'),
    [
        *((name, LOSSLESS[name][0]) for name in ('mono8', 'rgb8', 'bgra8', 'rgba8', 'yuv422')),
        ('mono16', GREY.astype(np.uint16) * 257),
        *((f'bayer_{name}8', mosaic(name)) for name in ('rggb', 'bggr', 'gbrg', 'grbg')),
    ],
)
def test_agrees_with_cv_bridge(encoding, pixels):
    pytest.importorskip('rclpy')
    bridge = pytest.importorskip('cv_bridge').CvBridge()
    message = bridge.cv2_to_imgmsg(np.ascontiguousarray(pixels), encoding)
    ours = Decoder().message(message)
    theirs = bridge.imgmsg_to_cv2(message, 'bgr8' if ours.ndim == 3 else 'mono8')
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(
    ('fields', 'cause'),
    [
        ((bytes(100), 64, 48, 64, 'mono8'), 'truncated: its data has 100 of 3072 bytes'),
        ((bytes(9216), 64, 48, 64, 'bgr8'), 'step 64, but a row needs 192'),
        ((bytes(4), 2, 2, 2, 'h264'), "unknown image encoding 'h264'"),
        ((b'', 0, 0, 0, ''), 'at least 2x2'),
        ((b'', 9000, 9000, 9000, 'mono8'), 'limit is 67 megapixels'),
    ],
)
def test_a_malformed_frame_is_refused_by_name(fields, cause):
    with pytest.raises(InputError, match=cause):
        decode_image(*fields)


def test_8k_is_within_the_limit():
    assert decode_image(bytes(8192 * 4320), 8192, 4320, 8192, 'mono8').shape == (4320, 8192)


def packed(picture, suffix='.png'):
    return cv2.imencode(suffix, picture)[1].tobytes()


@pytest.mark.parametrize('label', ['jpg', 'jpeg', '', 'png', 'yuv422_yuy2; jpeg compressed mono8'])
def test_a_compressed_frame_is_decoded_whatever_its_format_says(label):
    assert np.abs(decode_compressed(packed(GREY, '.jpg'), label).astype(int) - GREY).mean() < 1.5


@pytest.mark.parametrize(
    ('data', 'label', 'picture'),
    [
        (packed(BGR), 'rgb8; png compressed bgr8', BGR),
        (packed(BGR[..., ::-1]), 'rgb8; png compressed rgb8', BGR),
        (packed(np.dstack([BGR, OPAQUE])), 'png', BGR),
        (packed(GREY.astype(np.uint16) << 4), '16UC1; png compressed ', GREY),
        (bytes(12) + packed(GREY.astype(np.uint16) << 4), '16UC1; compressedDepth png', GREY),
        (
            packed(mosaic('grbg')),
            'bayer_grbg8; png compressed ',
            decode(mosaic('grbg'), 'bayer_grbg8'),
        ),
    ],
    ids=['bgr', 'rgb', 'alpha', '12 bits', 'depth', 'bayer'],
)
def test_a_compressed_frame_equals_its_raw_twin(data, label, picture):
    np.testing.assert_array_equal(decode_compressed(data, label), picture)


@pytest.mark.parametrize('suffix', ['.jpg', '.png'])
def test_a_cut_compressed_frame_is_refused(suffix):
    data = packed(BGR, suffix)
    for length in 0, 10, len(data) * 3 // 4:
        with pytest.raises(InputError, match=r'empty|damaged|truncated'):
            decode_compressed(data[:length])


@pytest.mark.parametrize('side', [10_000, 60_000])
def test_a_huge_compressed_frame_is_refused_from_its_header_alone(side):
    data = packed(GREY)
    header = b'IHDR' + struct.pack('>II', side, side) + data[24:29]
    with pytest.raises(InputError, match='limit is 67 megapixels'):
        decode_compressed(data[:12] + header + struct.pack('>I', zlib.crc32(header)) + data[33:])


@given(
    st.binary(min_size=400, max_size=800),
    st.integers(1, 7),
    st.integers(1, 7),
    st.just(0) | st.integers(0, 70),
    st.sampled_from(sorted(ENCODINGS)),
    st.booleans(),
)
def test_any_fields_give_a_picture_of_the_stated_size_or_an_input_error(
    data, w, h, step, name, big
):
    with contextlib.suppress(InputError):
        picture = decode_image(data, w, h, step, name, big)
        assert picture.dtype == np.uint8
        assert picture.shape in ((h, w), (h, w, 3))
