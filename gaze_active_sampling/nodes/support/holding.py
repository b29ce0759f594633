"""The `enable` and `park` services, and a hold that outlasts a restart of the node."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from std_srvs.srv import SetBool, Trigger

from ...control.parameters import LimitParameters
from .interface import Interface, Move
from .slow_service import SlowService

if TYPE_CHECKING:
    from ..eyeball_controller import EyeballControllerNode

DISABLED, PARKED = 'disabled', 'parked'


class Holding(Interface):
    """Holds, parks and frees the head. `hold_file` exists for as long as it is not free."""

    def __init__(self, node: EyeballControllerNode, hold_file: str) -> None:
        super().__init__(node)
        self._file = Path(hold_file) if hold_file else None
        self._parking: Move | None = None
        self._fault_noted = self._disabled = False
        self.held_before = ''  # why the head was held when this node last ran
        if self._file and self._file.exists():
            self._resume(self._file.read_text() or DISABLED)
        node.create_service(SetBool, 'enable', self._enable)
        self._park_service = SlowService(node, Trigger, 'park', self._park)

    def update(self) -> None:
        """Note a new fault, and answer those who wait for the head to be parked."""
        if self.stage.faulted and not self._fault_noted:
            self._fault_noted = True
            self._note(self.stage.supervisor.fault)
        if move := self._parking:
            outcome = move.outcome() if self.stage.parked else 'enable was called on the way'
            if outcome is not None:
                self._parking = None
                response = Trigger.Response(success=not outcome, message=outcome or PARKED)
                self._park_service.answer(response)

    def _resume(self, reason: str) -> None:
        if reason == PARKED:
            self.stage.park()
        else:
            self.held_before, self._disabled = reason, True
            self.stage.enable(False)

    def _enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self.stage.enable(request.data)
        self._disabled = not request.data
        if request.data:
            self.held_before, self._fault_noted = '', False
        self._note(None if request.data else self.stage.supervisor.fault or DISABLED)
        response.success, response.message = True, 'enabled' if request.data else DISABLED
        return response

    def _park(self) -> None:
        if self._parking is None:
            if self.stage.parked and not (self._disabled or self.stage.faulted):
                self.stage.enable(True)  # only parking holds the head, and `home` may have changed
            self.stage.park()
            self._parking = Move(self.node)
            self._parking.begin(self.node.settings[LimitParameters].max_speed)
            if not (self._file and self._file.exists()):
                self._note(PARKED)

    def _note(self, reason: str | None) -> None:
        if self._file is None:
            return
        try:
            if reason:
                self._file.write_text(reason)
            else:
                self._file.unlink(missing_ok=True)
        except OSError as error:
            self.node.get_logger().error(f'cannot update hold_file {self._file}: {error.strerror}')
