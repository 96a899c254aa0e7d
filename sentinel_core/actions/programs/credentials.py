"""Local programs that hold or handle credentials."""

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Expose, Weaken
from sentinel_core.actions.programs.filters import inputs
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_STORE_VERBS = "ls list find search init insert add edit generate mv cp git store set help version sync"
_OPENSSL_VALUED = "-in -out -connect -keyout -key -inkey -pass -passin -passout -k -K -iv -subj -days -config"


def printenv(call: Invocation) -> str:
    call.changes_nothing = True
    names = Options(call.args).operands
    return (
        "".join(call.scope.variable(name) or marks.UNKNOWN for name in names) if names else marks.ENVIRONMENT
    )


def security(call: Invocation) -> str:
    options = Options(call.args, "-a -s -l -k")
    verb = "".join(options.operands[:1])
    if verb in ("dump-keychain", "export") or (
        verb.endswith("-password") and verb.startswith("find") and options.has("-w", "-g")
    ):
        return call.scope.secret("the keychain")
    if verb.startswith("delete-"):
        call.emit(Destroy("secrets.delete-keys", call.line))
    elif verb in ("add-trusted-cert", "authorizationdb"):
        call.emit(Weaken("protection.off", call.line))
    return marks.UNKNOWN


def password_store(call: Invocation) -> str:
    verb = "".join(Options(call.args).operands[:1])
    if verb in ("rm", "remove", "delete", "del", "clear"):
        call.emit(Destroy("secrets.delete-keys", call.line))
    elif verb and (verb not in _STORE_VERBS.split() or (call.name, verb) == ("secret-tool", "search")):
        return call.scope.secret(call.line)
    return marks.UNKNOWN


def gpg(call: Invocation) -> str:
    options = Options(call.args, "-o -r -u --output --recipient --passphrase --homedir --keyring --keyserver")
    text = marks.UNKNOWN
    if any(name.startswith("--delete-secret") for name, _ in options.given):
        call.emit(Destroy("secrets.delete-keys", call.line))
    elif options.has("--export-secret-keys", "--export-secret-key", "--export-secret-subkeys"):
        text = call.scope.secret("GnuPG's secret keys")
    elif options.has("-d", "--decrypt"):
        text = marks.derived_from(inputs(call, options.operands), marks.DECODED)
    elif options.has("-c", "-e", "--symmetric", "--encrypt") and not options.operands:
        text = inputs(call, [])
    return _to_file(call, options.value("-o", "--output"), text)


def openssl(call: Invocation) -> str:
    options = Options(call.args, _OPENSSL_VALUED, clusters=False)
    verb = "".join(options.operands[:1])
    if verb == "s_client":
        return call.scope.send(options.value("-connect") or "".join(options.operands[1:2]), call.stdin or "")
    reveals = verb in ("rsa", "ec", "pkey", "pkcs8", "pkcs12") and not (
        options.has("-pubout", "-pubin", "-nokeys") or (options.has("-noout") and not options.has("-text"))
    )
    if not reveals and verb not in ("enc", "base64") and not verb.startswith(("aes", "des", "chacha")):
        return _to_file(call, options.value("-out"), marks.UNKNOWN)
    decoded = marks.DECODED if options.has("-d") else ""
    text = marks.derived_from(inputs(call, options.values("-in")), decoded)
    return _to_file(call, options.value("-out"), text)


def ssh_keygen(call: Invocation) -> str:
    options = Options(call.args, "-f -t -b -C -N -P -R -F -E -m -s -I -n -V -Y")
    call.changes_nothing = options.has("-l", "-y", "-F", "-e", "-L", "-B")
    if not call.changes_nothing and not options.has("-R", "-p", "-c", "-s", "-H", "-Y"):
        call.scope.write(options.value("-f"))
    return marks.UNKNOWN


def clipboard(call: Invocation) -> str:
    if marks.SECRET in inputs(call, Options(call.args, "-selection -sel", clusters=False).operands):
        call.emit(
            Expose(
                "secrets.copy", call.scope.trace.sources(marks.SECRET)[0][0], "would be put on the clipboard"
            )
        )
    return ""


def _to_file(call: Invocation, target: str, text: str) -> str:
    if target in ("", "-", "/dev/stdout"):
        return text
    call.scope.write(target, text)
    return ""
