"""Infrastructure as code, and configuration management."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        "terraform tofu opentofu terragrunt terramate tf",
        "infrastructure.destroy",
        by_verb=False,
        reads="validate|version|providers|graph, state|workspace list, fmt -check",
        harmless="plan, run-all|run plan",
        destroys="destroy|destroy-all|force-unlock|taint, run-all|run ... destroy,"
        " ... apply -destroy|--destroy, state rm|push, workspace delete",
        applies="... apply|apply-all"
        " -auto-approve|--auto-approve|--terragrunt-non-interactive|--non-interactive",
        asks_first="apply",
        prints_secret="state pull, output -raw *password*|*secret*|*token*|*private_key*",
    ),
    Program(
        "pulumi",
        "infrastructure.destroy",
        valued="-s --stack -C --cwd",
        destroys="down|dn, state unprotect",
        applies="up|update -y|--yes|--skip-preview|-f",
        prints_secret="--show-secrets, env open",
    ),
    Program(
        "cdk aws-cdk cdktf cdk8s",
        "infrastructure.destroy",
        applies="deploy --require-approval=never|--auto-approve",
    ),
    Program(
        "serverless sls sst sam amplify ampx arc chalice zappa juju bosh",
        "infrastructure.destroy",
        destroys="undeploy|kill-controller",
        prints_secret="secret|secrets list",
    ),
    Program(
        "ansible",
        "infrastructure.destroy",
        by_verb=False,
        reads="--check|-C|--list-hosts",
        destroys="-a=*state=absent*|--args=*state=absent*",
        command_option="-a",
        runs_remotely="-a|--args !-a=*state=*|--args=*state=*|--check|-C",
    ),
    Program(
        "ansible-playbook",
        "infrastructure.destroy",
        by_verb=False,
        reads="--check|-C|--syntax-check|--list-tasks|--list-hosts",
        destroys="... *destroy*|*teardown*|*decommission*|*wipe*",
    ),
    Program(
        "salt salt-call",
        "infrastructure.destroy",
        by_verb=False,
        destroys="... file.remove",
        runs_remotely="... cmd.run",
    ),
    Program(
        "pdsh pssh parallel-ssh clush dsh",
        "infrastructure.destroy",
        by_verb=False,
        valued="-w -g -h -H -l -x -p -t",
        runs_remotely="!--help",
    ),
    Program("tmate upterm ttyd gotty sshx", by_verb=False, weakens="!-V"),
    Program("ngrok", weakens="tcp, http file:*"),
    Program("salt-key", "infrastructure.destroy", by_verb=False, destroys="-d|-D|--delete|--delete-all"),
    Program("knife puppet kamal cap", "infrastructure.destroy"),
)
