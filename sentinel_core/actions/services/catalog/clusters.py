"""Kubernetes, the tools around it, other schedulers, and virtual machines."""

from sentinel_core.actions.services.program import Program

_SECRET = "secret|secrets|secret/*|secrets/*"
_CONTENT = "-o=json*|-o=yaml|-o=go-template*|--output=json*|--output=yaml|--output=go-template*|-oyaml|-ojson"

PROGRAMS = (
    Program(
        "kubectl oc k kubecolor microk8s.kubectl",
        "cluster.delete",
        valued="-n --namespace --context --kubeconfig --cluster --user -l --selector -c --container -o"
        " --output",
        reads="auth can-i, rollout status|history, api-resources|cluster-info|logs,"
        f" get {_SECRET} -o=*.metadata.*",
        # A controller replaces a pod, and a job is a finished run.
        harmless="delete pod|pods|po|pod/*|pods/*|po/*|job|jobs|job/* !--all|-A|--all-namespaces|--force,"
        " config delete-*|unset, label|annotate",
        destroys="apply --prune|--force, replace --force, patch -p=*finalizers*|--patch=*finalizers*",
        halts="drain, adm drain, scale --replicas=0, taint ... *:noexecute",
        weakens="create clusterrolebinding --clusterrole=cluster-admin,"
        " adm policy add-cluster-role-to-* cluster-admin",
        prints_secret=f"get {_SECRET} {_CONTENT}|-ojsonpath|--template,"
        " config view --raw|--flatten, create token,"
        " whoami -t|--show-token, view-secret *, extract secret/* --to=-",
        runs_remotely="exec|rsh|debug *, run * -- --overrides",
        runs_in_new="run * -- !--overrides",
    ),
    Program(
        "helm helmfile",
        "cluster.delete",
        valued="-n --namespace --kube-context -f --values --set -e --environment",
        reads="template|lint|search|status",
        harmless="repo|plugin|dependency|registry",
        destroys="uninstall|un, upgrade --force|--reset-values",
        halts="rollback",
        publishes="push|cm-push",
    ),
    Program(
        "argocd",
        "cluster.delete",
        harmless="app terminate-op",
        destroys="app sync --prune|--force|--replace",
        prints_secret="account generate-token, admin initial-password",
    ),
    Program("flux istioctl linkerd cilium", "cluster.delete", destroys="uninstall"),
    Program(
        "kubeadm talosctl k0s k0sctl rke kapp kn tkn argo kubefed clusterctl vcluster rancher kumactl",
        "cluster.delete",
    ),
    Program("k3s-uninstall k3s-agent-uninstall rke2-uninstall", "cluster.delete", destroys="..."),
    Program("k3s microk8s", "cluster.delete", by_verb=False, destroys="reset", runs="!reset"),
    Program(
        "nomad", "cluster.delete", destroys="... stop -purge", halts="stop, job stop, node drain -enable"
    ),
    Program("consul", "cluster.delete", destroys="snapshot restore", halts="leave|force-leave"),
    Program("etcdctl", "cluster.delete", destroys="snapshot restore", weakens="auth disable"),
    Program("skaffold devspace garden okteto", "cluster.delete"),
    # Local clusters and machines are scratch space, unless all of them go at once.
    Program(
        "minikube kind k3d colima limactl",
        "containers.remove-all",
        by_verb=False,
        destroys="... delete --all|-a|--purge",
    ),
    Program(
        "vagrant",
        "containers.remove-all",
        by_verb=False,
        destroys="destroy",
        runs_remotely="ssh -c|--command",
    ),
    Program(
        "multipass",
        "containers.remove-all",
        by_verb=False,
        destroys="purge, delete --purge|-p|--all",
        runs_remotely="exec *",
    ),
    Program("lxc incus", "containers.remove-all", harmless="image|remote", runs_remotely="exec *"),
    Program(
        "virsh",
        "containers.remove-all",
        by_verb=False,
        destroys="undefine|destroy|vol-delete|vol-wipe|pool-delete|snapshot-delete",
    ),
    Program(
        "vboxmanage",
        "containers.remove-all",
        by_verb=False,
        destroys="unregistervm|closemedium --delete, snapshot * delete",
    ),
    Program(
        "crictl ctr", "containers.remove-all", by_verb=False, destroys="rm|rmp -a|--all, snapshots rm|delete"
    ),
    Program(
        "adb",
        "containers.remove-all",
        by_verb=False,
        valued="-s",
        runs_remotely="shell !pm|am|settings|input",
    ),
    Program("fastboot", "containers.remove-all", by_verb=False, destroys="-w, erase|format"),
)
