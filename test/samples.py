"""Small recordings with known content, written with OpenCV, PyAV and rosbags alone."""

from fractions import Fraction

import cv2
import numpy as np
import pytest

MS = 1_000_000
START = 1_700_000_000 * 10**9
IMAGE, COMPRESSED = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'
PACKETS = {
    'ffmpeg': (
        'ffmpeg_image_transport_msgs/msg/FFMPEGPacket',
        'std_msgs/Header header; int32 width; int32 height; string encoding; uint64 pts; '
        'uint8 flags; bool is_bigendian; uint8[] data',
    ),
    'foxglove': (
        'foxglove_msgs/msg/CompressedVideo',
        'builtin_interfaces/Time timestamp; string frame_id; uint8[] data; string format',
    ),
}


def texture(width, height, seed=0):
    noise = np.random.default_rng(seed).uniform(30, 200, (height // 8 + 1, width // 8 + 1, 3))
    return cv2.resize(noise.astype(np.uint8), (width, height))


def walker_at(number, size=(160, 120)):
    """The centre of the walker, which goes to and fro."""
    return round(size[0] * (0.15 + abs((number * 0.015 + 0.7) % 1.4 - 0.7))), size[1] // 4


def walk(count, size=(160, 120)):
    """BGR frames in which one white square moves over a still texture."""
    ground, half = texture(*size), size[1] // 16
    for number in range(count):
        x, y = walker_at(number, size)
        yield cv2.rectangle(
            ground.copy(), (x - half, y - half), (x + half, y + half), (255,) * 3, -1
        )


def write_video(path, frames, fps=10, codec='mp4v'):
    writer = None
    for frame in frames:
        fourcc = cv2.VideoWriter.fourcc(*codec)
        writer = writer or cv2.VideoWriter(
            str(path), cv2.CAP_FFMPEG, fourcc, fps, frame.shape[1::-1]
        )
        writer.write(frame)
    writer.release()
    return path


def read_video(path):
    video, frames = cv2.VideoCapture(str(path)), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    # The destructor would hold the GIL while it waits for decoder threads that log through PyAV.
    video.release()
    return frames


def write_y4m(path, frames, aspect):
    """A video whose pixels have an aspect such as '2:1'."""
    height, width = frames[0].shape[:2]
    planes = (cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes() for frame in frames)
    header = f'YUV4MPEG2 W{width} H{height} F10:1 Ip A{aspect} C420jpeg\n'.encode()
    path.write_bytes(header + b''.join(b'FRAME\n' + data for data in planes))
    return path


def video_packets(frames, encoder='libx264', **options):
    """Each packet with the number of its frame, in the order of sending. Every tenth is a key."""
    av = pytest.importorskip('av')
    context, packets = av.CodecContext.create(encoder, 'w'), []
    context.height, context.width = frames[0].shape[:2]
    context.pix_fmt, context.time_base, context.gop_size = 'yuv420p', Fraction(1, 10), 10
    own = {'sc_threshold': '0'} if encoder == 'libx264' else {'x265-params': 'log-level=none'}
    context.options = {'crf': '12', **own, **options}
    for number, picture in enumerate(frames):
        frame = av.VideoFrame.from_ndarray(picture, 'bgr24')
        frame.pts = number
        packets += context.encode(frame)
    return [(packet.pts, bytes(packet)) for packet in packets + context.encode(None)]


def write_folder(path, frames):
    path.mkdir()
    for number, frame in enumerate(frames):
        (path / f'{number}.png').write_bytes(cv2.imencode('.png', frame)[1])
    return path


def cut(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


class BagBuilder:
    """Writes messages to a bag. `time` is the time of recording, and by default the stamp too."""

    def __init__(self, path, storage='mcap', compression=None):
        pytest.importorskip('rosbags')
        from rosbags import rosbag1, rosbag2
        from rosbags.typesys import Stores, get_typestore

        self.path, self._ros1, self._connections = path, storage == 'ros1', {}
        self._store = get_typestore(Stores.ROS1_NOETIC if self._ros1 else Stores.ROS2_JAZZY)
        if self._ros1:
            self._writer = rosbag1.Writer(path)
            if compression:
                self._writer.set_compression(rosbag1.Writer.CompressionFormat[compression.upper()])
        else:
            plugin = rosbag2.StoragePlugin[storage.upper()]
            self._writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
            if compression:
                mode = rosbag2.CompressionMode[compression.upper()]
                self._writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)

    def __enter__(self):
        self._writer.open()
        return self

    def __exit__(self, *_):
        self._writer.close()

    def raw(self, topic, kind, time, data):
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._store
            )
        self._writer.write(self._connections[topic], time, data)

    def message(self, topic, kind, time, stamp, *fields):
        types = self._store.types
        moment = types['builtin_interfaces/msg/Time'](
            *divmod(time if stamp is None else stamp, 10**9)
        )
        header = types['std_msgs/msg/Header'](*[0] * self._ros1, moment, 'camera')
        serialize = self._store.serialize_ros1 if self._ros1 else self._store.serialize_cdr
        self.raw(topic, kind, time, serialize(types[kind](header, *fields), kind))

    def image(self, picture, time, stamp=None, topic='/camera/image_raw', encoding='bgr8'):
        data = np.frombuffer(picture.tobytes(), np.uint8)
        big = int(picture.dtype.byteorder == '>')
        fields = *picture.shape[:2], encoding, big, len(data) // len(picture), data
        self.message(topic, IMAGE, time, stamp, *fields)

    def png(self, picture, time, topic='/camera/image_raw/compressed'):
        self.message(topic, COMPRESSED, time, None, 'png', cv2.imencode('.png', picture)[1].ravel())

    def packet(self, form, label, data, time, stamp=None, topic='/camera/video'):
        """Video as `form` has it: 'compressed', 'ffmpeg' or 'foxglove'."""
        from rosbags.typesys import get_types_from_msg

        data = np.frombuffer(data, np.uint8)
        if form == 'compressed':
            self.message(topic, COMPRESSED, time, stamp, label, data)
            return
        kind, fields = PACKETS[form]
        self._store.register(get_types_from_msg(fields.replace('; ', '\n'), kind))
        if form == 'ffmpeg':
            self.message(topic, kind, time, stamp, 0, 0, label, 0, 0, False, data)
        else:
            types = self._store.types
            moment = types['builtin_interfaces/msg/Time'](*divmod(stamp or time, 10**9))
            message = types[kind](moment, 'camera', data, label)
            self.raw(topic, kind, time, self._store.serialize_cdr(message, kind))

    def joints(self, values, time, stamp=None, topic='/joint_states'):
        fields = list(values), np.array(list(values.values()), float), np.zeros(0), np.zeros(0)
        self.message(topic, 'sensor_msgs/msg/JointState', time, stamp, *fields)

    def info(self, size, focal, time, topic='/camera/camera_info'):
        k = np.array([focal, 0, (size[0] - 1) / 2, 0, focal, (size[1] - 1) / 2, 0, 0, 1.0])
        roi = self._store.types['sensor_msgs/msg/RegionOfInterest'](0, 0, 0, 0, False)
        fields = *size[::-1], 'plumb_bob', np.zeros(5), k, np.zeros(9), np.zeros(12), 0, 0, roi
        self.message(topic, 'sensor_msgs/msg/CameraInfo', time, None, *fields)


def write_bag(path, frames, storage='mcap', compression=None):
    with BagBuilder(path, storage, compression) as bag:
        for number, frame in enumerate(frames):
            bag.image(frame, START + number * 100 * MS)
    return path
