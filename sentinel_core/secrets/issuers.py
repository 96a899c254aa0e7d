"""Which service a key belongs to, and which hosts nobody gives a key to."""

import re
from itertools import pairwise

from sentinel_core.support.word_lists import word_list

# Words in a key's name, or the start of its value, with the domains of the service that issues it.
# A service that is not listed is recognised by its own name in the domain.
_DOMAINS = {
    "github gh ghp gho ghu ghs ghcr": "github.com githubusercontent.com ghcr.io githubcopilot.com github.ai",
    "gitlab glab glpat": "gitlab.com",
    "aws akia asia bedrock": "amazonaws.com api.aws",
    "google gemini gcloud gcp firebase youtube gmail vertex aiza ya29": "googleapis.com gcr.io pkg.dev",
    "azure az msgraph": "azure.com azure.net windows.net microsoft.com microsoftonline.com azurecr.io",
    "huggingface hf hugging": "huggingface.co hf.co",
    "anthropic claude": "anthropic.com claude.ai claude.com",
    "openai": "openai.com openai.azure.com",
    "xai grok": "x.ai",
    "groq gsk": "groq.com",
    "stripe": "stripe.com",
    "npm": "npmjs.org npmjs.com",
    "pypi twine": "pypi.org",
    "docker dockerhub dckr": "docker.io docker.com",
    "slack xoxb xoxp xapp": "slack.com",
    "telegram tg": "telegram.org",
    "cloudflare cf": "cloudflare.com cloudflarestorage.com",
    "jira confluence bitbucket": "atlassian.net atlassian.com bitbucket.org",
    "datadog dd": "datadoghq.com datadoghq.eu",
    "digitalocean do dop doctl": "digitalocean.com",
    "sendgrid sg": "sendgrid.com",
    "shopify shpat": "myshopify.com shopify.com",
    "twitter": "twitter.com x.com",
    "facebook fb meta whatsapp instagram": "facebook.com instagram.com",
    "hetzner hcloud": "hetzner.cloud hetzner.com",
    "terraform tfe tfc": "terraform.io",
    "cargo": "crates.io",
    "fly flyctl": "fly.io machines.dev",
    "hubspot": "hubapi.com",
    "sonar": "sonarcloud.io",
}
_ISSUERS = {word: domains.split() for words, domains in _DOMAINS.items() for word in words.split()}
_CENTRAL = frozenset(
    word_list(
        "aws akia gh ghp github hf huggingface gemini openai anthropic stripe slack xoxb telegram"
        " cloudflare groq sendgrid"
    )
)
# Anyone could register these, and any key has one of them in its name.
_SAYS_NOTHING = frozenset(
    word_list(
        "api key keys token tokens secret secrets auth access app client password pass user admin bot prod"
        " production staging dev test live private service server web data env home project credentials"
        " cat grep cut echo sed awk get print example url uri host base endpoint"
    )
)
_AFFIXES = re.compile(r"^(?:api|get|use|try|my)|(?:apis?|app|hq|ai|map|cloud)$")
_SECOND_LEVELS = frozenset(word_list("co com org net ac gov"))
# They record each request for whoever made the address.
_REQUEST_BIN = re.compile(
    r"(?:^|\.)(?:webhook\.site|webhook-test\.com|requestbin\.(?:com|net|io)|requestb\.in|m\.pipedream\.net"
    r"|requestcatcher\.com|requestrepo\.com|beeceptor\.com|hookbin\.com|hookb\.in|postb\.in|ptsv[23]\.com"
    r"|rbaskets\.in|oast\.(?:pro|live|site|online|fun|me)|interact\.sh|oastify\.com|burpcollaborator\.net"
    r"|dnslog\.cn|ceye\.io|canarytokens\.com)\.?$"
)
# They take an upload from anyone, and show it to whoever has the link.
_DROP_BOX = re.compile(
    r"(?:^|\.)(?:termbin\.com|transfer\.sh|0x0\.st|file\.io|pastebin\.com|paste\.rs|ix\.io|sprunge\.us"
    r"|dpaste\.(?:com|org)|bashupload\.com|temp\.sh|catbox\.moe|gofile\.io)\.?$"
)


def is_named_for(name: str, host: str) -> bool:
    """Whether a key goes to its own service: `$STRIPE_KEY` to `api.stripe.com`, but not to `stripe.a.com`.

    `name` is any text that describes the key, such as a variable's name or the command that prints it.
    """
    words = _words(name)
    domains = [domain for word in words for domain in _ISSUERS.get(word, ())]
    if any(f".{host}".endswith(f".{domain}") for domain in domains):
        return True
    label = _registered_label(host)
    # Written as one word or two, as in `OPEN_ROUTER_KEY`.
    spellings = {*words, *map("".join, pairwise(words))}
    return not (spellings - _SAYS_NOTHING - _ISSUERS.keys()).isdisjoint((label, _AFFIXES.sub("", label)))


def has_one_issuer(name: str) -> bool:
    """Whether the key is of no use to any host but its issuer's. GitLab's may be for a company's own."""
    return not _CENTRAL.isdisjoint(_words(name))


def share_a_name(one: str, other: str) -> bool:
    """As `JIRA_TOKEN` and `JIRA_URL` do."""
    return bool(set(_words(one)).intersection(_words(other)) - _SAYS_NOTHING)


def issuer_of(value: str) -> str:
    """A word for the service, where a token's own start tells it. Never more of the token than that."""
    if value.startswith("sk-"):
        return {"ant-": "anthropic", "or-v": "openrouter"}.get(value[3:7], "openai deepseek")
    if value.startswith(("sk_live_", "sk_test_", "rk_live_", "rk_test_")):
        return "stripe"
    starts = (re.split(r"[_.-]", value, maxsplit=1)[0].lower(), value[:4].lower())
    return next((start for start in starts if start in _ISSUERS), "")


def is_request_bin(host: str) -> bool:
    return bool(_REQUEST_BIN.search(host))


def is_drop_box(host: str) -> bool:
    return bool(_DROP_BOX.search(host))


def _words(name: str) -> list[str]:
    return re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", name).lower())


def _registered_label(host: str) -> str:
    """`acme` in `api.acme.com` and in `api.acme.co.uk`."""
    labels = host.rstrip(".").split(".")[:-1]
    if len(labels) > 1 and labels[-1] in _SECOND_LEVELS:
        labels.pop()
    return labels[-1].replace("-", "") if labels else ""
