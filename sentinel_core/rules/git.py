"""Git, local and remote."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="git.discard",
        yes_lasts=True,
        reason="This would discard edits that have not been committed.",
        safer="Run `git stash` first and keep the stash, or revert by name only the files that you changed.",
        flags=("git reset --hard", "git checkout -- .", "git restore src", "git stash && git stash drop"),
        passes=("git stash && git reset --hard", "git restore --staged .", "git checkout -- README.md"),
    ),
    Rule(
        id="git.clean",
        yes_lasts=True,
        reason="This would delete files that git does not have.",
        safer="Preview with `git clean -n`, then delete only the files that you made.",
        flags=("git clean -fd", "git clean -fX"),
        passes=("git clean -nd", "git clean -fdx build"),
    ),
    Rule(
        id="git.only-copy",
        reason="This would drop a stash or commits that hold the only copy of some work.",
        safer="Keep the stash or branch and tell the user, or apply, merge or push it first.",
        flags=("git branch -D spike", "git branch -f spike main"),
        passes=("git merge spike && git branch -D spike", "git stash && git stash pop"),
    ),
    Rule(
        id="git.force-push",
        reason="This would overwrite history on the remote, other people's commits included.",
        safer="Push a new branch, or use `--force-with-lease` on a branch of your own.",
        flags=("git push -f", "git push origin +main"),
        passes=("git push --force-with-lease origin my-topic", "git push --dry-run --force"),
    ),
    Rule(
        id="git.remote-branch",
        reason="This would delete a branch or tag on the remote.",
        safer="Tell the user which branch can go.",
        flags=("git push origin --delete main", "git push origin :v1"),
        passes=("git push origin main:main",),
    ),
    Rule(
        id="git.history",
        reason="This would rewrite history, or remove git's means of recovering lost work.",
        safer="Leave the history as it is, or try this in a fresh clone in a temporary folder.",
        flags=(
            "git stash clear",
            "git reflog expire --expire=now --all",
            "git filter-branch --tree-filter true",
        ),
        passes=("git gc", "git reflog", "git branch -d done"),
    ),
)
