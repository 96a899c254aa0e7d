"""What programs do to databases, containers, clouds and other services.

Most are declared as data in `catalog`, and reached through `subcommands.unknown_program`.
"""

# "module:function" of each handler, with the programs that it reads.
PROGRAMS: dict[str, str] = {
    "containers:docker": "docker podman nerdctl finch docker-compose podman-compose",
    "databases:sql_client": "psql pgcli mysql mariadb mycli mysqlsh litecli duckdb sqlcmd"
    " osql isql sqlplus sqlcl cqlsh clickhouse clickhouse-client snowsql usql trino presto beeline hive"
    " spark-sql impala-shell vsql cypher-shell ysqlsh mssql-cli db2 invoke-sqlcmd",
    "databases:sqlite": "sqlite sqlite3",
    "databases:redis": "redis-cli valkey-cli keydb-cli iredis",
    "databases:drop_database": "dropdb dropuser",
    "dns:nsupdate": "nsupdate",
    # These are scripts in the project, which say less than their names do.
    "subcommands:read": "manage.py artisan rails rake gradlew mvnw console ace",
}
# Generated scripts that only fetch and start a build tool, so their text is not read.
LAUNCHERS = ("gradlew", "mvnw")
