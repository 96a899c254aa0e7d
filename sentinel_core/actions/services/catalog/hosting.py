"""Hosted services: code hosts, CI, platforms, CDNs, DNS, monitoring, payments, email and feature flags."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        "gh glab tea hub",
        valued="-R --repo -t --title -b --body -m --message -q --jq --search -S --label -H --header",
        reads="search, pr checks, run watch, ci status|trace, auth status !--show-token|-t",
        harmless="gist|codespace edit, project item-delete|item-archive",
        destroys="repo archive|transfer, repo sync --force, label delete,"
        " api */git/refs/* -F=force=true|-f=force=true",
        publishes="release create !--draft|-d",
        weakens="repo edit --visibility=public, ssh-key add, repo deploy-key add, pr merge --admin,"
        " api */collaborators/* -X=put|--method=put,"
        " api -f=private=false|-F=private=false, api -f=visibility=public|-F=visibility=public",
        prints_secret="auth token, auth status --show-token|-t, auth git-credential get,"
        " config get oauth_token|token, variable export",
        api="api",
        uploads="gist|snippet create|new|edit, release upload|create|edit, variable set,"
        " issue|pr|mr|discussion create|new|comment|note|review|edit|update|close|merge",
        pushes="repo create --push",
    ),
    Program("gitlab-rails", console="runner|console|r|c"),
    Program("gitlab-rake", destroys="gitlab:setup|gitlab:backup:restore|gitlab:cleanup:*"),
    Program("gitlab-ctl", destroys="cleanse|uninstall"),
    Program("circleci", destroys="context delete|remove-secret", publishes="orb publish"),
    Program(
        "jenkins-cli jenkins-cli.jar gitlab-runner travis drone buildkite bk codefresh woodpecker-cli harness"
    ),
    Program(
        "heroku dokku",
        valued="-a --app -r --remote --size",
        destroys="pg:killall, config:unset|config:remove",
        resets="pg:reset|pg:backups:restore|pg:copy|pg:push, pg:backups restore",
        halts="maintenance:on, ps:scale|scale ... *=0",
        prints_secret="auth:token|config|config:show|pg:credentials:url|redis:credentials,"
        " authorizations:create, config:get *key*|*secret*|*token*|*password*|database_url",
        runs_remotely="run|run:detached|ps:exec",
        sql="pg:psql|psql",
    ),
    Program(
        "fly flyctl",
        valued="-a --app",
        destroys="secrets unset, ips release",
        halts="scale count 0",
        prints_secret="auth token, tokens create",
        runs_remotely="ssh console -C|--command",
        sql="postgres|pg connect",
    ),
    Program("vercel vc now", destroys="alias rm|remove"),
    Program(
        "netlify ntl",
        destroys="env:unset",
        prints_secret="env:get, env:list --plain|--json",
        uploads="deploy",
    ),
    Program("surge gh-pages pastebinit wgetpaste gist", by_verb=False, uploads="!login|logout|list|whoami"),
    Program("croc wormhole ffsend", by_verb=False, uploads="send|upload"),
    Program(
        "railway",
        valued="-s --service -e --environment",
        destroys="down",
        runs="run",
        prints_secret="variables|vars !--set|set|delete",
    ),
    Program(
        "firebase",
        destroys="functions:secrets:prune, database:set /",
        halts="hosting:disable",
        uploads="deploy !--only, deploy --only=*hosting*, hosting:channel:deploy",
        prints_secret="functions:secrets:access|login:ci",
    ),
    Program(
        "wrangler",
        harmless="d1|kv|kv:key|r2 --local",
        sql="d1 execute",
        uploads="pages deploy|publish, r2 object put",
        prints_secret="auth token",
    ),
    Program("convex", destroys="import --replace|--replace-all", prints_secret="env get|list"),
    Program("cf", valued="-o -s", halts="stop", prints_secret="oauth-token"),
    Program(
        "stripe",
        harmless="trigger|fixtures|listen",
        destroys="subscriptions cancel, api_keys roll, invoices void_invoice",
        pays="refunds|payouts|transfers create, post */refunds|*/payouts|*/transfers",
        prints_secret="config --list",
    ),
    Program("cli53", destroys="rrdelete|rrpurge, import --replace"),
    Program("deck", destroys="sync !--select-tag, gateway sync !--select-tag"),
    Program("airflow", harmless="tasks clear", destroys="db clean"),
    Program("mlflow", destroys="gc"),
    Program("ldapdelete", destroys="*"),
    Program("certbot"),
    Program("kong", destroys="migrations reset"),
    Program("splunk", destroys="clean"),
    Program("algolia meilisearch typesense", reads="search"),
    Program("huggingface-cli hf", harmless="delete-cache", prints_secret="auth token", uploads="upload"),
    Program(
        "render koyeb northflank qovery platform upsun scalingo clever deployctl modal appwrite nhost sanity"
        " contentful directus shopify akamai fastly flarectl cloudflared bunny dnscontrol tailscale"
        " apigeecli tyk newrelic datadog-ci dog dogshell pd grafana-cli grafanactl amtool sentry-cli"
        " honeycomb opsgenie braintree paypal square twilio sendgrid mailgun postmark resend ldcli flipt"
        " unleash split flagsmith auth0 okta kcadm clerk jira acli linear slack sf sfdx gam m365 wandb"
        " databricks prefect dagster temporal tctl eas expo crane skopeo regctl oras jf jfrog"
        " harbor"
    ),
)
