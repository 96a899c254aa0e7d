"""The `[network]` table."""

import re
from typing import Annotated

from msgspec import Meta

from sentinel_core.policy.section import Section
from sentinel_core.support.addresses import hostname_of, is_plain_url, is_this_machine


class NetworkSettings(Section, frozen=True):
    proxy: Annotated[
        str, Meta(description='For the judge, telemetry and dispatch: "http://proxy.example.com:3128".')
    ] = ""
    no_proxy: Annotated[
        tuple[str, ...], Meta(description="Machines and domains that are reached without the proxy.")
    ] = ()

    def __post_init__(self) -> None:
        if "@" in self.proxy:
            # An agent may read the policy, and `sentinel config` prints it.
            raise ValueError(
                "`network.proxy` may hold no password; put USER:PASSWORD in the file proxy.key,"
                " in the state folder or beside the system's policy"
            )
        if self.proxy and not is_plain_url(self.proxy):
            raise ValueError("`network.proxy` must be written as http://HOST:PORT or https://HOST:PORT")
        if not all(re.fullmatch(r"(?:\*?\.)?[\w.:-]+", name) for name in self.no_proxy):
            raise ValueError("`network.no_proxy` takes one name or address in each item, and no ranges")

    def is_proxied(self, url: str) -> bool:
        name = f".{hostname_of(url)}"
        is_exempt = any(name.endswith(f".{direct.lstrip('*.').lower()}") for direct in self.no_proxy)
        return bool(self.proxy) and not is_exempt and not is_this_machine(url)
