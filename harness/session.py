"""The real executables on a private ROS graph, with a node to talk to them.

The demo, the tests and the benchmarks run this way. It needs no launch tools, and since the graph
has its own domain and stays on this machine, it cannot reach a real head.
"""

from __future__ import annotations

import json
import math
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import rclpy
from ament_index_python import get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile

from gaze_active_sampling.nodes.support.catalogue import STAGES

_PACKAGE = 'gaze_active_sampling'
_DOMAINS = range(217, 233)  # valid on Linux, and above those of people and of demo.launch.py
_ASK_AGAIN = 10.0  # s


def isolate(stack: ExitStack) -> int:
    """Until `stack` closes, keep this process and its children on loopback, in a free domain."""
    saved = dict(os.environ)
    stack.callback(os.environ.update, saved)
    stack.callback(os.environ.clear)
    claim = stack.enter_context(socket.socket(socket.AF_UNIX))
    for domain in _DOMAINS:
        if str(domain) != saved.get('ROS_DOMAIN_ID') and _bind(claim, f'\0{_PACKAGE}/{domain}'):
            break
    else:
        raise RuntimeError(f'all {len(_DOMAINS)} private ROS domains are in use')
    for name in 'ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER':
        os.environ.pop(name, None)
    os.environ.update(
        ROS_DOMAIN_ID=str(domain), ROS_AUTOMATIC_DISCOVERY_RANGE='LOCALHOST', GZ_IP='127.0.0.1'
    )
    if saved.get('ROS_DISTRO') == 'humble':
        os.environ['ROS_LOCALHOST_ONLY'] = '1'
    return domain


def _bind(claim: socket.socket, name: str) -> bool:
    try:
        claim.bind(name)
    except OSError:
        return False
    return True


def executable(name: str) -> str:
    """The path of one of the package's executables."""
    return str(Path(get_package_prefix(_PACKAGE), 'lib', _PACKAGE, name))


def parameter_arguments(parameters: Mapping[str, Any]) -> list[str]:
    """Values as they follow `--ros-args`."""
    texts = (json.dumps(value, default=str, ensure_ascii=False) for value in parameters.values())
    pairs = zip(parameters, texts, strict=True)
    return [word for name, text in pairs for word in ('-p', f'{name}:={text}')]


class Process(subprocess.Popen):
    """A child process whose output is kept."""

    def __init__(self, command: Sequence[str], log: Path, env: Mapping[str, str]) -> None:
        self._log = log
        self.killed = False
        with log.open('wb') as file:
            super().__init__(
                command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, env=os.environ | env
            )

    @property
    def output(self) -> str:
        """All that it has printed so far."""
        return self._log.read_text(errors='replace')

    @property
    def crashed(self) -> bool:
        """Whether it died of an abort or a fault of its own, or with a traceback."""
        if self.poll() in (None, 0) or self.killed:
            return False
        return self.returncode < 0 or 'Traceback' in self.output

    def send_signal(self, sig: int) -> None:
        """Signal it. An end that follows is no crash."""
        self.killed |= self.poll() is None and sig not in (signal.SIGSTOP, signal.SIGCONT)
        super().send_signal(sig)

    def stop(self, how: int = signal.SIGINT) -> int:
        """Signal it and wait; its exit code."""
        self.send_signal(how)
        return self.finish()

    def finish(self) -> int:
        """Wait for its end, and kill it if that does not come; its exit code."""
        try:
            return self.wait(30)
        except subprocess.TimeoutExpired:
            self.kill()
            return self.wait()


class Session:
    """A context manager. Callbacks of `node` run only inside `wait`, `spin` and `call`."""

    failure = ''  # set it to report a crash of a process that another program started

    def __enter__(self) -> Session:
        with ExitStack() as stack:
            self.domain = isolate(stack)
            self.folder = Path(stack.enter_context(TemporaryDirectory()))
            os.environ['ROS_LOG_DIR'] = str(self.folder)
            context = rclpy.Context()
            context.init(args=[], domain_id=self.domain)
            stack.callback(context.try_shutdown)
            self.node = rclpy.create_node('probe', context=context, start_parameter_services=False)
            stack.callback(self.node.destroy_node)
            self._executor = SingleThreadedExecutor(context=context)
            self._executor.add_node(self.node)
            stack.callback(self._executor.shutdown)
            self.processes: list[Process] = []
            self._answered: set[str] = set()
            stack.callback(self._stop_all)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, *command: str, env: Mapping[str, str] | None = None) -> Process:
        """Start any command on this graph."""
        log = self.folder / f'{len(self.processes)}.out'
        self.processes.append(Process(command, log, env or {}))
        return self.processes[-1]

    def start(self, name: str, *ros_arguments: str, **parameters: Any) -> Process:
        """Start one of the package's executables."""
        arguments = *ros_arguments, *parameter_arguments(parameters)
        return self.run(executable(name), '--ros-args', *arguments)

    def start_stages(self, *ros_arguments: str, **parameters: Any) -> dict[str, Process]:
        """Start the four stages, and eye_search if `faces` is set."""
        names = STAGES + ('eye_search',) * bool(parameters.get('faces'))
        return {name: self.start(name, *ros_arguments, **parameters) for name in names}

    def record(self, kind: type, topic: str, qos: QoSProfile | int = 1000) -> list[Any]:
        """A list that grows with each message on a topic."""
        messages: list[Any] = []
        self.node.create_subscription(kind, topic, lambda message: messages.append(message), qos)
        return messages

    def call(self, kind: type, service: str, request: Any) -> Any:
        """A service's response."""
        known = (client for client in self.node.clients if client.srv_name == service)
        client = next(known, None) or self.node.create_client(kind, service)
        self.wait(client.service_is_ready, what=service)
        futures, due = [], 0.0

        def answer() -> Any:
            # A server that has not yet discovered a new client drops its answer: ask again.
            nonlocal due
            if time.monotonic() > due:
                futures.append(client.call_async(request))
                due = time.monotonic() + (math.inf if service in self._answered else _ASK_AGAIN)
            return next((future for future in futures if future.done()), None)

        response = self.wait(answer, what=f'an answer from {service}').result()
        self._answered.add(service)
        return response

    def publisher(self, kind: type, topic: str, qos: QoSProfile | int = 10) -> Publisher:
        """A publisher, once it has a subscriber; what it sent before that would be lost."""
        publisher = self.node.create_publisher(kind, topic, qos)
        self.wait(publisher.get_subscription_count, what=f'a subscriber to {topic}')
        return publisher

    def meet(self, *names: str) -> None:
        """Wait until these nodes have discovered every publisher and subscription made so far.

        This process cannot see that directly. But discovery keeps its order, so a node whose
        diagnostics reach a newer subscription knows of the older ones.
        """
        heard: set[str] = set()
        subscription = self.node.create_subscription(
            DiagnosticArray, '/diagnostics', lambda m: heard.update(s.name for s in m.status), 50
        )
        wanted = {'/' + name.lstrip('/') for name in names}
        self.wait(lambda: wanted <= heard, what=f'{", ".join(names)} to discover this process')
        self.node.destroy_subscription(subscription)

    def wait(self, condition: Callable[[], Any], timeout: float = 120, what: str = '') -> Any:
        """Spin until `condition()` is true, and return it. A time-out shows what the nodes said."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            self.check()
            if time.monotonic() > deadline:
                said = ''.join(process.output[-2000:] for process in self.processes)
                raise TimeoutError(f'waited {timeout} s for {what or "a condition"}\n{said}')
            self._executor.spin_once(timeout_sec=0.02)
        return result

    def check(self) -> None:
        """Raise an error if a process has crashed."""
        if self.failure:
            raise RuntimeError(self.failure)
        for process in self.processes:
            if process.crashed:
                raise RuntimeError(
                    f'{process.args} ended with {process.returncode}:\n{process.output[-4000:]}'
                )

    def spin(self, seconds: float) -> None:
        """Spin for a while."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)

    def _stop_all(self) -> None:
        for process in self.processes:
            process.send_signal(signal.SIGINT)
        for process in self.processes:
            process.finish()  # a second SIGINT would cut `ros2 launch`'s shutdown short
