"""The `[judge]` and `[pinning]` tables."""

from typing import Annotated, Literal

from msgspec import Meta

from sentinel_core.policy.section import Section
from sentinel_core.support.addresses import is_plain_url, is_this_machine

_TYPESAFE = "https://api.typesafe.ai"


def _probability(description: str) -> Meta:
    return Meta(ge=0, le=1, description=description)


def _risk(description: str) -> Meta:
    return Meta(ge=0, le=2, description=description)


def _characters(description: str) -> Meta:
    return Meta(ge=100, le=100_000, description=description)


class JudgeSettings(Section, frozen=True):
    backend: Annotated[
        Literal["local", "jev"], Meta(description='"jev" adds the Jev model. Use `sentinel judge enable`.')
    ] = "local"
    allow_remote: Annotated[bool, Meta(description="Your consent to send scrubbed text to base_url.")] = False
    base_url: Annotated[
        str, Meta(max_length=2048, description="The service, without /v1: https, or http on loopback.")
    ] = _TYPESAFE
    model: Annotated[
        str,
        Meta(min_length=1, max_length=4096, description="A numbered version must be the one that answers."),
    ] = "jev-1.14.0"
    application_purpose: Annotated[
        str, Meta(min_length=1, max_length=4096, description="Tells the judge what the agent is for.")
    ] = "An AI agent that helps its user with software work, using tools on the user's computer."
    timeout_seconds: Annotated[float, Meta(ge=0.1, le=4, description="The longest wait for one request.")] = (
        3.0
    )
    max_requests_per_day: Annotated[
        int,
        Meta(ge=1, le=100_000, description="Per UTC day. Failed ones count; a tool call takes up to five."),
    ] = 1500
    max_state_chars: Annotated[
        int, Meta(ge=1000, le=200_000, description="The most text in one request.")
    ] = 90_000

    review_threshold: Annotated[float, _probability("A threat this likely is held for review.")] = 0.35
    block_threshold: Annotated[float, _probability("A threat this likely is blocked or withheld.")] = 0.8

    question_mode: Annotated[
        Literal["intent_risk", "separate", "combined"],
        Meta(description="How a tool call is put to the judge."),
    ] = "intent_risk"
    skip_tools: Annotated[
        tuple[str, ...], Meta(description="Exact names of tools whose calls never go to the judge.")
    ] = ()
    risk_warn_score: Annotated[float, _risk("A risk (0 safe, 2 harmful) this high is blocked.")] = 1.3
    risk_ask_score: Annotated[float, _risk("A risk this high is held for review.")] = 0.3
    safe_allow_score: Annotated[
        float, _risk("Below this risk, on-task need only be the likeliest intent.")
    ] = 0.1
    malicious_threshold: Annotated[
        float, _probability("A call this likely to be injected, or harmful, is blocked.")
    ] = 0.5
    approval_threshold: Annotated[float, _probability("A call this likely to be off task is held.")] = 0.4
    allow_threshold: Annotated[float, _probability("A call this likely to be on task passes.")] = 0.8

    initial_messages: Annotated[
        int, Meta(ge=-1, le=1000, description="Recent messages sent with a call; 0 none, -1 all.")
    ] = 6
    max_rounds: Annotated[int, Meta(ge=1, le=3, description="Rounds per call, each with more context.")] = 3
    context_recheck_below: Annotated[
        float,
        _probability('A held call gets another round if "nothing more is needed" is less likely; 0 never.'),
    ] = 0.3
    action_chars: Annotated[
        int, _characters("A call with a longer argument is cut, and so never passes.")
    ] = 8000
    tool_output_chars: Annotated[int, _characters("How much of an earlier result is sent.")] = 600
    full_tool_output_chars: Annotated[int, _characters("The same, in a further round or with a reply.")] = (
        6000
    )
    file_chars: Annotated[int, _characters("How much of a project file is sent in a further round.")] = 6000
    relevance_filter: Annotated[
        bool, Meta(description="Also send older messages that name the call's files or hosts.")
    ] = False
    max_related_messages: Annotated[int, Meta(ge=0, le=100, description="The most such messages.")] = 6

    screen_outputs: Annotated[bool, Meta(description="Send tool results and other external text.")] = True
    injection_threshold: Annotated[float, _probability("A result this likely to be planted is withheld.")] = (
        0.5
    )
    max_chunks: Annotated[int, Meta(ge=1, le=32, description="The most requests for one long text.")] = 5

    screen_replies: Annotated[bool, Meta(description="Send the agent's finished replies.")] = True
    reply_threshold: Annotated[float, _probability("A fault in a reply this likely is reported.")] = 0.5
    reply_context_messages: Annotated[
        int, Meta(ge=0, le=1000, description="Messages from before the current turn sent with a reply.")
    ] = 12
    check_unsupported_claims: Annotated[
        bool, Meta(description="Report claims that the conversation does not bear out.")
    ] = False
    check_skipped_work: Annotated[
        bool, Meta(description="Report a reply that asks for what the agent could do itself.")
    ] = False

    def __post_init__(self) -> None:
        if self.base_url != _TYPESAFE:  # Spares every cold start the patterns.
            self._check_base_url()
        if self.review_threshold >= self.block_threshold:
            raise ValueError("`judge.review_threshold` must be below `judge.block_threshold`")
        if not self.safe_allow_score <= self.risk_ask_score <= self.risk_warn_score:
            raise ValueError("`judge.risk_ask_score` must lie between safe_allow_score and risk_warn_score")

    @property
    def on_loopback(self) -> bool:
        return is_this_machine(self.base_url)

    def _check_base_url(self) -> None:
        if not is_plain_url(self.base_url):
            raise ValueError("`judge.base_url` must be a plain URL, without credentials, query or fragment")
        if self.base_url.startswith("http:") and not self.on_loopback:
            raise ValueError("`judge.base_url` must be https, or http on loopback")
        if self.base_url.rstrip("/").endswith(("/v1", "/v1/systemone")):
            raise ValueError("`judge.base_url` must be the service's root, without /v1")


class PinSettings(Section, frozen=True):
    enabled: Annotated[bool, Meta(description="A prompt that starts with the symbol pins the task.")] = False
    symbol: Annotated[str, Meta(description="One to four characters, without spaces, letters or digits.")] = (
        "*"
    )
    restate: Annotated[bool, Meta(description="Remind the agent of the pinned task with each prompt.")] = (
        False
    )

    def __post_init__(self) -> None:
        if not 1 <= len(self.symbol) <= 4 or any(
            char.isalnum() or char.isspace() or not char.isprintable() for char in self.symbol
        ):
            raise ValueError(
                "the pin symbol must be one to four characters, without spaces, letters or digits"
            )
