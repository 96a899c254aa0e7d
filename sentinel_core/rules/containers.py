"""Containers and virtual machines."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="containers.volumes",
        yes_lasts=True,
        reason="This deletes container volumes, where databases and uploads are kept.",
        safer="Stop or remove the containers and keep the volumes: `docker compose down`.",
        flags=("docker compose down -v", "docker volume prune -f"),
        passes=("docker compose down", "docker volume ls"),
    ),
    Rule(
        id="containers.remove-all",
        yes_lasts=True,
        reason="This removes containers, services or virtual machines that may not belong to this task.",
        safer="Remove the one container or image that you made, by its name.",
        flags=("docker rm -f $(docker ps -aq)", "docker system prune -af", "vagrant destroy -f"),
        passes=("docker rm -f scratch", "docker rmi app:test", "docker image prune -f"),
    ),
    Rule(
        id="containers.host-access",
        reason="This gives a privileged container the whole host.",
        safer="Mount only the folder that the container needs, without --privileged.",
        flags=("docker run --privileged -v /:/host alpine chroot /host",),
        passes=('docker run --rm -v "$PWD":/app node npm test',),
    ),
)
