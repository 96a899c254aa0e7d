"""ORMs and migration tools. Stepping back one migration is everyday work; undoing them all is not."""

from typing import Any

from msgspec.structs import replace

from sentinel_core.actions.services.program import Program


def _tool(names: str, destroys: str, **more: Any) -> Program:
    return Program(names, "database.reset", False, destroys=destroys, **more)


_RAILS = _tool(
    "rails",
    "... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load|db:structure:load|db:truncate_all"
    "|db:seed:replant, ... db:migrate version=0",
    publishes="release",
    prints_secret="credentials:show|secrets:show",
    console="runner|r|console|c",
    sql="dbconsole|db",
)
PROGRAMS = (
    _tool(
        "prisma",
        "migrate reset, db push --force-reset|--accept-data-loss, migrate diff --shadow-database-url",
        sql="db execute",
    ),
    Program(
        "supabase",
        "database.reset",
        harmless="migration|migrations new|repair",
        destroys="stop --no-backup, migration down",
        deletes="projects|branches|functions|domains delete, secrets unset, storage rm",
        prints_secret="projects api-keys",
        sql="db query|execute",
    ),
    _tool("drizzle-kit", "push|push:* --force"),
    _RAILS,
    replace(_RAILS, names="rake", runs_tasks=True),
    _tool(
        "manage.py django-admin django",
        "flush|reset_db|reset_schema, migrate * zero",
        console="shell|shell_plus",
        sql="dbshell",
    ),
    _tool("sail", "down -v|--volumes", runs="!down|up|stop"),
    _tool("ddev lando", "delete|destroy, stop --remove-data"),
    _tool("alembic", "downgrade base"),
    _tool("flask", "db downgrade base, drop-db|dropdb|reset-db|drop_db", console="shell"),
    _tool("artisan", "migrate:fresh|migrate:refresh|migrate:reset|db:wipe", console="tinker"),
    _tool(
        "console symfony doctrine",
        "... doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d|orm:schema-tool:drop,"
        " ... doctrine:fixtures:load !--append",
        sql="... dbal:run-sql|doctrine:query:sql",
    ),
    _tool("sequelize sequelize-cli", "db:drop|db:migrate:undo:all|db:seed:undo:all"),
    _tool("typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", "schema:drop", sql="query"),
    _tool("mikro-orm", "schema:drop|schema:fresh --run|-r, migration:fresh"),
    _tool("knex", "migrate:rollback --all"),
    _tool("ace", "migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate"),
    _tool("flyway", "... clean"),
    _tool("liquibase", "... dropall|drop-all"),
    _tool("dbmate", "drop"),
    _tool("goose", "... reset, ... down-to 0"),
    _tool("migrate", "drop, down -all|--all, down !1|2|3"),
    _tool("diesel sqlx", "database|db reset|drop, migration revert|redo --all|-a"),
    _tool("sea-orm-cli", "migrate fresh|reset|refresh"),
    _tool("sqitch", "revert -y !--to"),
    _tool("phinx", "rollback -t=0|--target=0"),
    _tool("dotnet-ef", "database drop, database update 0"),
    _tool("hasura", "metadata clear|reset, migrate apply --down=all, migrate delete --all"),
    Program("atlas", "database.reset", destroys="schema clean, schema apply --auto-approve"),
    _tool(
        "mix",
        "... ecto.drop|ecto.reset|ash.reset, ecto.rollback --all",
        publishes="hex.publish",
        console="run -e|--eval, eval",
    ),
)
