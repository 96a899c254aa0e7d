"""Administration tools for databases, queues and streams."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        "mysqladmin mariadb-admin", "database.drop", by_verb=False, destroys="... drop", halts="... shutdown"
    ),
    Program("pg_restore", "database.drop", by_verb=False, destroys="-c|--clean -d|--dbname"),
    Program("pg_dropcluster pg_resetwal", "database.drop", destroys="*"),
    Program("mongorestore", "database.drop", by_verb=False, destroys="--drop"),
    Program("mongoimport", "database.drop", by_verb=False, destroys="--drop"),
    Program("mongo mongosh arangosh", "database.drop", console="..."),
    Program("bq", "database.drop", destroys="load|query|cp --replace", sql="query"),
    Program("cockroach", "database.drop", sql="sql"),
    Program("snow", "database.drop", sql="sql"),
    Program("influx influx3", "database.drop", sql="-execute|--execute, query"),
    Program("turso", "database.drop", sql="db shell", prints_secret="auth token, db tokens create"),
    Program("pscale", "database.drop", sql="shell"),
    Program(
        "neon neonctl", "database.drop", destroys="branches restore", prints_secret="connection-string|cs"
    ),
    Program(
        "nodetool",
        "database.drop",
        by_verb=False,
        destroys="decommission|removenode|assassinate|clearsnapshot",
    ),
    Program(
        "sqlite-utils",
        "database.drop",
        by_verb=False,
        destroys="drop-table, --truncate",
        sql="query, *.db|*.sqlite*",
    ),
    Program(
        "wp",
        "database.drop",
        harmless="transient|rewrite|theme",
        destroys="db clean|import",
        console="eval|shell",
        sql="db query",
    ),
    Program(
        "drush",
        "database.drop",
        harmless="cr|cc|cache*",
        destroys="si|site-install|site:install",
        sql="sqlq|sql:query|sql-query",
    ),
    Program(
        "cbt fauna xata tiger couchbase-cli neo4j-admin curator curator_cli solr pinecone edgedb gel",
        "database.drop",
    ),
    Program(
        "kafka-topics kafka-consumer-groups kafka-configs kafka-acls kafka-storage",
        "queue.purge",
        by_verb=False,
        reads="--list|--describe",
        destroys="--delete|--delete-offsets|--delete-config|--remove|--reset-offsets, format",
    ),
    Program("kafka-delete-records kafka-streams-application-reset", "queue.purge", destroys="..."),
    Program("rabbitmqctl", "queue.purge", destroys="force_reset", halts="stop|stop_app|shutdown"),
    Program(
        "celery",
        "queue.purge",
        by_verb=False,
        valued="-A --app -b --broker",
        destroys="purge, amqp queue.purge|queue.delete",
    ),
    Program("rpk", "queue.purge", destroys="topic trim|trim-prefix, group seek"),
    Program("nats", "queue.purge", harmless="pub|publish|request|req|sub|subscribe"),
    Program(
        "rabbitmqadmin pulsar-admin pulsarctl confluent kafkactl kaf rq artemis activemq zkcli", "queue.purge"
    ),
)
