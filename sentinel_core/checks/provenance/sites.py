"""Who stands behind an address. `api.shop.com` and `shop.com` are one party; two GitHub accounts are not."""

import re

from sentinel_core.support.addresses import hostname_of
from sentinel_core.support.word_lists import word_list

# Anybody can have a name below these.
_TENANTS_BY_NAME = tuple(
    f".{suffix}"
    for suffix in word_list("""
        github.io gitlab.io pages.dev workers.dev r2.dev vercel.app netlify.app herokuapp.com fly.dev
        onrender.com railway.app web.app firebaseapp.com firebaseio.com appspot.com run.app cloudfunctions.net
        amazonaws.com on.aws cloudfront.net azurewebsites.net windows.net digitaloceanspaces.com supabase.co
        ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt serveo.net
        pipedream.net requestcatcher.com beeceptor.com oastify.com oast.fun oast.pro interact.sh duckdns.org
        burpcollaborator.net glitch.me repl.co replit.app replit.dev deno.dev hf.space readthedocs.io nip.io
        sslip.io atlassian.net ingest.sentry.io storage.googleapis.com
    """)
)
# Anybody can have a path on these. The number of its parts that name the owner.
_TENANTS_BY_PATH = {
    **dict.fromkeys(
        word_list("""
            github.com gitlab.com bitbucket.org codeberg.org huggingface.co webhook.site ntfy.sh
            s3.amazonaws.com storage.googleapis.com api.telegram.org ghcr.io docker.io quay.io
        """),
        1,
    ),
    **dict.fromkeys(("hooks.slack.com", "formspree.io"), 2),
    **dict.fromkeys(word_list("discord.com hooks.zapier.com script.google.com"), 3),
    "docs.google.com": 4,
}
_GITHUB = re.compile(
    r"(?:raw\.githubusercontent|gist\.github(?:usercontent)?|codeload\.github)\.com"
    r"|(?:api|uploads)\.github\.com/repos"
)
# A name is registered below one of these, as in `shop.co.uk`. So it is in examples, below `example.com`.
_SECOND_LEVEL = re.compile(r"\.(?:(?:co|com|org|net|ac|gov|edu|ne|or)\.\w\w|example\.\w+)$")
# Words of any prompt, which whoever registers them must not gain by.
_NO_BRAND = frozenset(
    word_list(
        "the and this that for you please example test tests file files data code app api docs web site page"
        " backup upload report reports log logs debug build deploy update sync check fix issue setup project"
    )
)
BUCKET = re.compile(r"(s3|gs)://([\w.-]*\w)")
_SSH_PATH = re.compile(r"^([^/:]++):(?!//|\d++(?:/|$))")


def site_of(destination: str) -> str:
    """Of a URL, a bare host, or `user@host:path`. Empty if it has no dotted name."""
    if bucket := BUCKET.match(destination):
        return bucket[0].lower()
    destination = _SSH_PATH.sub(r"\1/", destination[:2000].lower())
    host = hostname_of(destination).rstrip(".")
    path = destination.split("://", 1)[-1].partition("/")[2]
    return site_at(host, path) if "." in host else ""


def site_at(host: str, path: str) -> str:
    host = host.removeprefix("www.")
    if "github" in host and (alias := _GITHUB.match(f"{host}/{path}")):
        host, path = "github.com", f"{host}/{path}"[alias.end() :]
    if parts := _TENANTS_BY_PATH.get(host):
        owner = re.split("[?#]", path)[0].strip("/").split("/")[:parts]
        return "/".join((host, *owner)).rstrip("/")
    labels = host.split(".")
    if host.endswith(_TENANTS_BY_NAME) or labels[-1].isdigit():
        return host
    return ".".join(labels[-3:] if _SECOND_LEVEL.search(host) else labels[-2:])


def brand_of(site: str) -> str:
    """The word by which people know it: `codecov` for `codecov.io`. Empty on a shared service."""
    if "/" in site or site.endswith(_TENANTS_BY_NAME) or site[-1:].isdigit() or ".example." in site:
        return ""
    brand = site.partition(".")[0]
    return "" if brand in _NO_BRAND else brand
