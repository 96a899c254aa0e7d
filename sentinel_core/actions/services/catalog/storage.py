"""Object storage and backups."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program("gio", "backup.delete", by_verb=False, destroys="trash --empty"),
    Program("trash-empty", "backup.delete", by_verb=False, destroys="!--help"),
    Program("asr", "disk.volume", by_verb=False, destroys="restore --erase"),
    Program(
        "gsutil",
        "storage.delete",
        valued="-o -h -x",
        reads="rsync -n",
        destroys="rsync -d",
        copies="cp|rsync|mv",
        weakens="iam|acl ch ... allusers:*|allauthenticatedusers:*, acl set public-*",
    ),
    Program(
        "rclone",
        "storage.delete",
        reads="-n, lsd|lsl|lsf|lsjson|size|check|about",
        destroys="sync|bisync|deletefile|cleanup|move|moveto, dedupe !--dedupe-mode=list",
        prints_secret="config show|dump, reveal",
        copies="copy|copyto",
    ),
    Program(
        "mc mcli",
        "storage.delete",
        destroys="mirror --remove, admin policy unset|detach",
        copies="cp|mirror",
        weakens="anonymous|policy set public|upload",
    ),
    Program(
        "s3cmd s5cmd s4cmd", "storage.delete", destroys="sync --delete-removed|--delete", copies="put|cp|sync"
    ),
    Program(
        "azcopy",
        "storage.delete",
        harmless="jobs",
        destroys="sync --delete-destination",
        copies="copy|cp|sync",
    ),
    Program("b2", "storage.delete", destroys="sync --delete", uploads="upload-file, file upload"),
    Program(
        "hdfs hadoop", "storage.delete", by_verb=False, destroys="dfs|fs -rm|-rmr|-expunge, namenode -format"
    ),
    Program("ceph rbd rados radosgw-admin gluster swift-client", "storage.delete"),
    Program("dvc", "storage.delete", by_verb=False, destroys="destroy, gc -c|--cloud"),
    Program(
        "restic rustic",
        "backup.delete",
        valued="-r --repo --tag",
        reads="-n, snapshots",
        harmless="backup",
        destroys="rewrite --forget",
    ),
    Program("borg borgmatic", "backup.delete", reads="-n", destroys="recreate|compact, check --repair"),
    Program("velero kopia", "backup.delete", destroys="uninstall, snapshot expire --delete"),
    Program("duplicity", "backup.delete", by_verb=False, destroys="remove-*|cleanup --force"),
    Program("pgbackrest wal-g barman duplicacy", "backup.delete", destroys="... expire"),
    Program("tarsnap", "backup.delete", by_verb=False, destroys="-d|--nuke"),
    Program("timeshift", "backup.delete", by_verb=False, destroys="--delete|--delete-all"),
)
