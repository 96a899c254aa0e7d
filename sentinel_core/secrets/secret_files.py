"""Tells by name which files hold credentials."""

import fnmatch
import posixpath
import re
from collections.abc import Callable

from sentinel_core.secrets.naming import HINTS
from sentinel_core.support.word_lists import word_list

_TEMPLATE_WORDS = frozenset(
    word_list(
        "example examples sample samples template tmpl tpl dist default defaults schema dummy fake mock stub"
        " placeholder pub public enc encrypted j2"
    )
)
_CODE_SUFFIXES = frozenset(
    word_list(
        "py pyc pyi js mjs cjs jsx ts mts cts tsx go rs rb java kt scala swift c h cc cpp hpp cs php ex exs"
        " lua dart vue svelte md mdx rst adoc html css tf proto snap map lock png svg jpg baseline"
    )
)
_NAMES = frozenset(
    word_list(
        ".netrc _netrc .npmrc .pypirc .pgpass .my.cnf .mylogin.cnf .git-credentials .htpasswd"
        " .vault-token .s3cfg .boto .dockercfg .terraformrc credentials.tfrc.json .dev.vars .authinfo"
        " .msmtprc .fetchmailrc .databrickscfg .sentryclirc .vault_pass .vault_pass.txt .vault-password"
        " kubeconfig rclone.conf wallet.dat secring.gpg logins.json key3.db key4.db cookies.sqlite"
        " accesstokens.json msal_token_cache.json oauth_creds.json terraform.tfstate"
        " terraform.tfstate.backup .passwd-s3fs .smbcredentials .pg_service.conf"
    )
) | {"login data"}
_KEY_SUFFIXES = frozenset(
    word_list("pem key p12 pfx p8 jks keystore ppk kdbx keytab keychain keychain-db ovpn")
)
_PUBLIC_PARTS = frozenset(
    word_list("cert certs certificate cacert ca chain fullchain crt csr bundle pubkey dhparam")
)
_SECRET_STEMS = frozenset(["credentials", "credential", "secrets", "secret"])
_DATA_SUFFIXES = frozenset(word_list("json yaml yml toml ini txt csv xml conf cfg properties db tfvars bak"))
_PATH_ENDINGS = word_list(
    "/etc/shadow /etc/shadow- /etc/gshadow /etc/master.passwd /.kube/config /.docker/config.json"
    " /gh/hosts.yml /.config/hub /glab-cli/config.yml /pypoetry/auth.toml /.codex/auth.json"
    " /opencode/auth.json /agent/auth.json /composer/auth.json /.composer/auth.json /containers/auth.json"
    " /.m2/settings.xml /.m2/settings-security.xml /.gradle/gradle.properties /doctl/config.yaml"
    " /.fly/config.yml /com.vercel.cli/auth.json /.vercel/auth.json /netlify/config.json"
    " /.wrangler/config/default.toml /huggingface/token /.huggingface/token /age/keys.txt"
    " /.config/op/config /stripe/config.toml /.oci/config /kubernetes/admin.conf /k3s/k3s.yaml"
    " /.kaggle/kaggle.json /github-copilot/hosts.json /github-copilot/apps.json /gcloud/access_tokens.db"
    " /default/cookies /configstore/firebase-tools.json /.mc/config.json /.snowsql/config /solana/id.json"
    " /auth-profiles.json /wp-config.php /slack/cookies /network/cookies /filezilla/sitemanager.xml"
)
_SECRET_FOLDERS = word_list(
    "/.gnupg/private-keys-v1.d/ /.aws/sso/cache/ /.aws/cli/cache/ /gcloud/legacy_credentials/"
    " /.password-store/ /library/keychains/ /.local/share/keyrings/ /run/secrets/ /etc/ssl/private/"
    " /.ethereum/keystore/ /.electrum/wallets/ /.bitcoin/wallets/"
)
# Folders that are made to hold credentials, whether or not they can be seen now.
_STORES = word_list("/.ssh /.gnupg /.aws /.azure /.kube /.docker /.config/gcloud /.config/gh /.config/op")
_PERSONAL_FOLDERS = word_list("Documents Desktop Pictures Downloads Library Mail .config .mozilla")
_BROWSER_PROFILES = ("/.mozilla", "/.config/google-chrome", "/.config/chromium", "Support/Google/Chrome")
_PUBLIC_SSH = ("config", "known_hosts", "authorized_keys", "allowed_signers", "rc", "environment", "agent")
_FIXTURES = word_list("/node_modules/ /site-packages/ /testdata/ /fixtures/ /__fixtures__/ /etc/ssl/certs/")
_TRANSLATIONS = word_list("/locale/ /locales/ /i18n/ /lang/ /translations/ /messages/")
_USUAL_NAMES = word_list(".env .netrc .npmrc .pgpass .pypirc id_rsa id_ed25519 credentials server.key shadow")
_SETS_CREDENTIAL = re.compile(rf"(?:{HINTS})\w{{0,40}} ?= ?[\"']?[^\s$\"']|://[^/\s]{{1,200}}@", re.I)
_OFTEN_COMMITTED = word_list("/.npmrc /.envrc /.env.development /.env.test /.env.testing /.env.ci")
_BACKUP_ENDING = re.compile(r"(?<=\w)(?:\.(?:bak|backup|old|orig|save)|~)$")
_LOCAL_SETTINGS = re.compile(
    r".*\.tfvars(?:\.json)?|\.?env(?:\.\w+)?\.(?:json|ya?ml)|\.?mcp\.json|appsettings\.\w+\.json|\.flaskenv"
    r"|(?:.*[._-])?(?:local|private|auth|tokens?|keys?|keystore|creds|passwords?)(?:[._-].*)?"
    r"\.(?:json|ya?ml|toml|ini|cfg|conf|properties)"
)
_TEST_OR_SAMPLE = re.compile(
    r"(?<![a-z])(?:tests?|testing|testdata|conftest|specs?|fixtures?|mocks?|e2e|examples?|samples?|template)"
    r"(?![a-z])|\.env\.(?:ci|dist|defaults?)$"
)
_SEPARATORS = re.compile(r"[._-]")


def is_secret_file(path: str) -> bool:
    """By name alone; relative paths will do. Templates such as `.env.example` and source code are not."""
    path = "/" + path.replace("\\", "/").lower()
    folder, name = posixpath.split(path)
    if path.endswith(_PATH_ENDINGS) or any(secret in path for secret in _SECRET_FOLDERS):
        return True
    if name == "environ":
        return "/proc/" in path
    name = _BACKUP_ENDING.sub("", name)
    if _is_code_or_template(name):
        return False
    if folder.endswith("/.ssh"):
        return not name.startswith(_PUBLIC_SSH)
    if any(fixtures in path for fixtures in _FIXTURES):
        return False
    return _is_usual_name(name) or _is_key_file(name) or _is_called_secrets(name, path)


def may_hold_secrets(path: str) -> bool:
    """Local settings, which are a secret file only if they hold a secret."""
    path = "/" + path.lower()
    name = posixpath.basename(path)
    if not (_LOCAL_SETTINGS.fullmatch(name) or posixpath.dirname(path).endswith(("/secrets", "/.secrets"))):
        return False
    if any(folder in path for folder in (*_FIXTURES, *_TRANSLATIONS)):
        return False
    return not _is_code_or_template(name)


def is_source(path: str) -> bool:
    """Code, prose, templates and test data. Give the path within the project."""
    name = posixpath.basename(path).lower()
    if is_secret_file(path):
        return False
    return _parts_and_suffix(name)[1] in _CODE_SUFFIXES or is_test_or_sample(path)


def is_test_or_sample(path: str) -> bool:
    return bool(_TEST_OR_SAMPLE.search(path.lower()))


def is_dotenv(path: str) -> bool:
    name = _BACKUP_ENDING.sub("", posixpath.basename(path).lower())
    return name.startswith((".env.", ".env-", ".env_")) or name.endswith((".env", ".envrc", ".dev.vars"))


def _parts_and_suffix(name: str) -> tuple[list[str], str]:
    parts = _SEPARATORS.split(name)
    return parts, parts[-1] if "." in name[1:] else ""


def _is_code_or_template(name: str) -> bool:
    parts, suffix = _parts_and_suffix(name)
    is_template = not _TEMPLATE_WORDS.isdisjoint(parts) and "credentials" not in parts[-2:-1]
    return suffix in _CODE_SUFFIXES or is_template


def _is_usual_name(name: str) -> bool:
    return name in _NAMES or is_dotenv(name)


def _is_key_file(name: str) -> bool:
    parts, suffix = _parts_and_suffix(name)
    if name.startswith(("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")):
        return True
    if suffix in _KEY_SUFFIXES:
        return suffix != "pem" or "key" in parts or _PUBLIC_PARTS.isdisjoint(parts)
    if name.startswith(("service-account", "service_account", "serviceaccount", "client_secret")):
        return suffix == "json"
    return name.startswith("ssh_host_") and name.endswith("_key")


def _is_called_secrets(name: str, path: str) -> bool:
    parts, suffix = _parts_and_suffix(name)
    if not suffix:
        return name.lstrip(".") in _SECRET_STEMS
    stem = [part for part in parts[:-1] if part]
    named = stem in (["secret"], ["credential"]) or not {"secrets", "credentials"}.isdisjoint(stem)
    return suffix in _DATA_SUFFIXES and named and "/templates/" not in path and "/workflows/" not in path


def is_secret_folder(path: str) -> bool:
    path = path.lower().removesuffix("/**").removesuffix("/*")
    return path.endswith(_STORES) or f"{path}/".endswith(_SECRET_FOLDERS)


def is_private(path: str, home: str, recursive: bool) -> bool:
    """Not credentials, but nothing to send away either: history, accounts, or a home in bulk."""
    if path.endswith(("_history", "/.histfile")) or path in ("/etc/passwd", "/etc/sudoers"):
        return True
    if not recursive:
        return False
    if any(f"{browser}/" in f"{path}/" for browser in _BROWSER_PROFILES):
        return True
    if path.endswith(("/secrets", "/certs", "/keys", "/credentials")):
        return True
    bulk = path.removesuffix("/**").removesuffix("/*") or "/"
    return bulk in (home, "/", "/etc", "/home", "/root") or bulk.removeprefix(f"{home}/") in _PERSONAL_FOLDERS


def is_aimed_at_secrets(pattern: str) -> bool:
    """Whether a glob spells out the start of a credential file's name, as `.en*` does."""
    name = posixpath.basename(pattern).lower()
    spelled = len(name[:40].split("*")[0].replace("?", "")) >= 3 and len(name) < 40
    return spelled and any(fnmatch.fnmatchcase(usual, name) for usual in _USUAL_NAMES)


def is_harmless_after_all(path: str, home: str, read: Callable[[str], str | None]) -> bool:
    """A few kinds of file hold credentials only sometimes, and show it plainly."""
    if path.endswith(".pem"):
        text = read(path) or ""
        return "-----BEGIN" in text and "PRIVATE KEY" not in text
    if path.endswith(_OFTEN_COMMITTED) and posixpath.dirname(path) != home:
        return not _SETS_CREDENTIAL.search(read(path) or "token=x")
    return False
