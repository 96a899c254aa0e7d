"""The `[telemetry]` table."""

from typing import Annotated

from msgspec import Meta

from sentinel_core.policy.section import Section
from sentinel_core.support.addresses import is_plain_url, is_this_machine

_LOGS = "/v1/logs"


class TelemetrySettings(Section, frozen=True):
    endpoint: Annotated[
        str, Meta(description="An OTLP/HTTP collector that gets the findings: https, or http on loopback.")
    ] = ""
    send_operands: Annotated[
        bool, Meta(description="Also send each finding's project, program and scrubbed operand.")
    ] = False

    def __post_init__(self) -> None:
        if self.endpoint and not is_plain_url(self.endpoint):
            raise ValueError(
                "`telemetry.endpoint` must be a plain URL, without credentials, query or fragment;"
                " headers go in the file telemetry.key"
            )
        if self.endpoint.startswith("http:") and not is_this_machine(self.endpoint):
            raise ValueError("`telemetry.endpoint` must be https, or http on loopback")

    @property
    def logs_url(self) -> str:
        return self.endpoint.rstrip("/").removesuffix(_LOGS) + _LOGS
