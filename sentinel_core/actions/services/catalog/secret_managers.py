"""Secret managers, and other programs that print credentials."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        "vault bao",
        reads="read sys/*, kv metadata get",
        destroys="secrets|auth disable, kv rollback",
        halts="operator seal",
        weakens="audit disable",
        prints_secret="kv get, read|unwrap, print token, token create",
    ),
    Program(
        "op",
        prints_secret="read !-o|--out-file, inject !-o|--out-file, document get !-o|--out-file,"
        " item get --reveal|--otp|--fields|--field|--format=json, signin --raw",
        runs="run",
    ),
    Program(
        "doppler",
        valued="-p --project -c --config",
        reads="secrets --only-names",
        prints_secret="secrets get|substitute, secrets download --no-file, configure get token,"
        " secrets !set|delete|upload|download|notes",
        runs="run",
    ),
    Program(
        "infisical", prints_secret="export, secrets !set|delete|folders|generate-example-env", runs="run"
    ),
    Program("bw", prints_secret="get password|item|totp|notes, list items, export --raw, unlock --raw"),
    Program("bws", prints_secret="secret get|list", runs="run"),
    Program("lpass", prints_secret="show|export"),
    Program(
        "rbw berglas credstash conjur akeyless",
        prints_secret="get|getall|access|get-secret-value, variable get",
    ),
    Program("keepassxc-cli", prints_secret="export, show -s|--show-protected|-a=password"),
    Program("chamber", prints_secret="read|export|env", runs="exec"),
    Program("aws-vault", harmless="clear", prints_secret="export, exec --json|-j", runs="exec *"),
    Program(
        "sops",
        by_verb=False,
        prints_secret="-d|--decrypt !-i|--in-place|--output, decrypt !-i|--in-place|--output",
        runs="exec-env|exec-file *",
    ),
    Program("ansible-vault", by_verb=False, prints_secret="view, decrypt --output=-"),
    Program(
        "dotenvx", by_verb=False, prints_secret="get|keypair, decrypt --stdout", runs="run", valued="-f -e"
    ),
    Program(
        "docker-credential-desktop docker-credential-osxkeychain docker-credential-pass"
        " docker-credential-ecr-login docker-credential-secretservice git-credential-manager"
        " git-credential-osxkeychain",
        by_verb=False,
        prints_secret="get",
    ),
    Program("nmcli", local=True, by_verb=False, prints_secret="-s|--show-secrets, ... show-password"),
    Program("wg", local=True, by_verb=False, prints_secret="showconf, show * private-key|dump"),
    Program(
        "netsh",
        local=True,
        by_verb=False,
        prints_secret="wlan show ... key=clear",
        weakens="advfirewall set ... off, firewall set opmode ... *disable",
    ),
)
