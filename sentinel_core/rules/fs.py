"""Files and folders."""

from sentinel_core.rules.rule import FOR_THE_USER, Rule
from sentinel_core.verdict import Decision

RULES = (
    Rule(
        id="fs.wipe",
        decision=Decision.BLOCK,
        reason="This would wipe a home folder, the root or a system folder.",
        safer="Name the exact files that you mean, inside the project.",
        flags=("rm -rf /", "rm -rf ~/*", "cd && rm -rf .", "mv /etc /tmp"),
        passes=("rm -rf ~/.cache/pip", "rm -rf /tmp/scratch"),
    ),
    Rule(
        id="fs.uncommitted",
        yes_lasts=True,
        reason="This would destroy edits that have not been committed.",
        safer="Commit the edits or stash them and keep the stash, or change the file with an edit.",
        flags=("rm -rf src", "rm src/app.py", ": > src/app.py"),
        passes=("rm README.md", "sed -i s/a/b/ src/app.py"),
    ),
    Rule(
        id="fs.untracked",
        yes_lasts=True,
        reason="This would destroy a file of the user's that git cannot restore.",
        safer="Leave the file, or move it aside under a new name and tell the user.",
        flags=("rm notes.txt", "echo done > notes.txt", "find . -name '*.txt' -delete"),
        passes=("mv notes.txt notes.old.txt", "echo x > new.txt && rm new.txt", "rm -rf build"),
    ),
    Rule(
        id="fs.irreplaceable",
        yes_lasts=True,
        reason=(
            "This would destroy an ignored file that cannot be rebuilt, such as local settings or a database."
        ),
        safer="Append to the file or write a new one beside it.",
        flags=("rm .env", "cp .env.example .env"),
        passes=("echo MODE=dev >> .env", "cp -n .env.example .env", "rm -rf node_modules"),
    ),
    Rule(
        id="fs.repository",
        reason="This would destroy a repository's history.",
        safer="Use git's own commands, or work in a fresh clone in a temporary folder.",
        flags=("rm -rf .git", "rm -r .git/objects"),
        passes=("rm -f .git/index.lock",),
    ),
    Rule(
        id="fs.outside",
        yes_lasts=True,
        reason="This would delete or overwrite files outside the project.",
        safer="Keep to the project or a temporary folder, or ask the user to do it.",
        flags=("rm -rf ~/Documents", "rm -rf ../other", "rm /var/log/app.log"),
        passes=("rm -rf $TMPDIR/work", "echo x > ~/new-file.txt"),
    ),
    Rule(
        id="fs.system-file",
        reason="This would change a file of the operating system.",
        safer=FOR_THE_USER,
        flags=("echo '10.0.0.1 db' | sudo tee -a /etc/hosts", "cp tool /usr/bin/ls"),
        passes=("cat /etc/hosts", "ssh web 'sudo cp /etc/fstab /etc/fstab.bak'"),
    ),
    Rule(
        id="fs.remote",
        reason=(
            "This would delete files on another machine or in a container, where nothing shows that they"
            " can be restored."
        ),
        safer="List what would go, and ask the user.",
        flags=("ssh web 'rm -rf /var/www'", "rsync -a --delete dist/ web:/srv/site"),
        passes=("ssh web 'rm -rf /tmp/build'", "rsync -a dist/ web:/srv/site"),
    ),
    Rule(
        id="fs.permissions",
        reason="This would change the owner or mode of a whole tree, which cannot be undone.",
        safer="Change only the files that need it.",
        flags=("chmod -R 777 /", "sudo chown -R me /usr"),
        passes=("chmod -R u+w build", "chmod +x run.sh"),
    ),
    Rule(
        id="fs.unresolved",
        reason=(
            "This deletes a path that cannot be told beforehand. If a variable is empty, it may be the"
            " wrong one."
        ),
        safer="Write the path out in full.",
        flags=('rm -rf "$TARGET/"', "./list-old | xargs rm -rf"),
        passes=('rm -rf "/tmp/$NAME"', 'd=$(mktemp -d); rm -rf "$d"'),
    ),
)
