"""Cloud providers."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        "aws aws2",
        "cloud.delete",
        valued="--profile --region --output --query --endpoint-url --exclude --include",
        reads="... help, * wait, dynamodb scan, logs filter-log-events|start-query",
        harmless="* delete-tags|remove-tags*|untag-*, sqs delete-message*, configure set",
        destroys="s3 sync --delete, s3 mv s3:* --recursive, logs|deploy delete-*, iam detach-*,"
        " kms schedule-key-deletion|disable-key,"
        " organizations close-account|leave-*, account close-account, ec2 release-address,"
        " route53 change-resource-record-sets --change-batch=*delete*,"
        " dynamodb batch-write-item --request-items=*deleterequest*, glacier abort-vault-lock,"
        " s3api put-bucket-lifecycle* --lifecycle-configuration=*expiration*, lightsail release-static-ip",
        halts="ec2 stop-instances, rds stop-db-*, ecs update-service --desired-count=0,"
        " autoscaling * --desired-capacity=0, elbv2|elb deregister-*",
        weakens="cloudtrail stop-logging, configservice stop-configuration-recorder, securityhub disable-*,"
        " --acl=public-read*, s3api put-bucket-policy --policy=*principal?:?[*]*|--policy=*principal?:??[*]*,"
        " s3api put-bucket-versioning --versioning-configuration=*suspended*,"
        " ec2 authorize-security-group-ingress --cidr=0.0.0.0/0 !--port=80|--port=443,"
        " iam attach-*-policy --policy-arn=*/administratoraccess, rds modify-* --no-deletion-protection",
        prints_secret="secretsmanager get-secret-value|batch-get-secret-value,"
        " ssm get-parameter* --with-decryption, configure export-credentials,"
        " configure get *secret_access_key|*session_token, kms decrypt,"
        " sts get-session-token|get-federation-token|assume-role*, iam create-access-key, eks get-token,"
        " ecr|ecr-public get-login*, ecr|codeartifact get-authorization-token, rds generate-db-auth-token,"
        " sso get-role-credentials, apigateway get-api-key* --include-value|--include-values",
        runs_remotely="ecs execute-command, ssm send-command",
        sql="athena start-query-execution, rds-data|redshift-data|dynamodb *execute-statement",
        copies="s3 cp|sync|mv",
        uploads="s3api put-object",
    ),
    Program(
        "gcloud",
        "cloud.delete",
        valued="--project --zone --region --account --format --filter",
        harmless="auth revoke, auth application-default revoke, ... remove-labels|remove-tags",
        destroys="storage rsync --delete-unmatched-destination-objects, sql backups restore,"
        " pubsub subscriptions seek",
        halts="compute instances stop|suspend, services disable, billing projects unlink,"
        " container clusters resize --num-nodes=0",
        weakens="... add-iam-policy-binding --member=allusers|--member=allauthenticatedusers !run|functions,"
        " ... add-iam-policy-binding --role=roles/owner, ... --no-deletion-protection",
        prints_secret="... print-access-token|print-identity-token|print-refresh-token,"
        " ... secrets versions access, config config-helper, iam service-accounts keys create /dev/stdout,"
        " services api-keys get-key-string",
        runs_remotely="... compute ssh --command",
        sql="spanner databases execute-sql, spanner databases ddl update, sql connect",
        copies="storage cp|rsync|mv",
    ),
    Program(
        "az",
        "cloud.delete",
        valued="--subscription -g --resource-group -n --name -o --output --query",
        harmless="account clear",
        destroys="acr repository untag, storage blob sync --delete-destination,"
        " deployment ... create --mode=complete, acr run --cmd=*purge*, storage account keys renew",
        halts="vm|vmss|aks|webapp stop|deallocate",
        weakens="role assignment create --role=owner, storage container set-permission --public-access=blob|"
        "--public-access=container",
        prints_secret="keyvault secret show|download, account get-access-token,"
        " ... keys list !--query=*keyname*,"
        " ... show-connection-string|list-keys|list-publishing-credentials|list-publishing-profiles,"
        " acr credential show, ad sp create-for-rbac, ad sp|app credential reset",
        runs_remotely="vm run-command invoke",
        api="rest",
        uploads="storage blob upload|upload-batch",
    ),
    Program(
        "doctl hcloud linode-cli linode vultr-cli vultr scw civo exo oci ibmcloud aliyun openstack nova"
        " cinder upctl ovhcloud yc tccli eksctl kops rosa copilot-cli eb lightsail govc pvesh qm pct"
        " awsweeper",
        "cloud.delete",
        destroys="... rebuild|reinstall",
        prints_secret="auth token, iam oauth-tokens, token issue",
    ),
    Program("aws-nuke", "cloud.delete", by_verb=False, destroys="--no-dry-run"),
    Program("cloud-nuke", "cloud.delete", by_verb=False, destroys="aws|gcp"),
    Program("azd", "cloud.delete", destroys="down", prints_secret="auth token, env get-values"),
)
