"""Administration tools for databases, queues and streams."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program("mysqladmin mariadb-admin", "database", by_verb=False, destroys="... drop", halts="... shutdown"),
    Program("pg_restore", "database", by_verb=False, destroys="-c|--clean -d|--dbname"),
    Program("pg_dropcluster pg_resetwal", "database", destroys="*"),
    Program("mongorestore", "database", by_verb=False, destroys="--drop"),
    Program("mongoimport", "database", by_verb=False, destroys="--drop"),
    Program("mongo mongosh arangosh", "database", console="..."),
    Program("bq", "database", destroys="load|query|cp --replace", sql="query"),
    Program("cockroach", "database", sql="sql"),
    Program("snow", "database", sql="sql"),
    Program("influx influx3", "database", sql="-execute|--execute, query"),
    Program("turso", "database", sql="db shell", prints_secret="auth token, db tokens create"),
    Program("pscale", "database", sql="shell"),
    Program("neon neonctl", "database", destroys="branches restore", prints_secret="connection-string|cs"),
    Program(
        "nodetool", "database", by_verb=False, destroys="decommission|removenode|assassinate|clearsnapshot"
    ),
    Program(
        "sqlite-utils",
        "database",
        by_verb=False,
        destroys="drop-table, --truncate",
        sql="query, *.db|*.sqlite*",
    ),
    Program("wp", "database", harmless="transient|rewrite|theme", destroys="db clean|import", sql="db query"),
    Program(
        "drush",
        "database",
        harmless="cr|cc|cache*",
        destroys="si|site-install|site:install",
        sql="sqlq|sql:query|sql-query",
    ),
    Program(
        "cbt fauna xata tiger couchbase-cli neo4j-admin curator curator_cli solr pinecone edgedb gel",
        "database",
    ),
    Program(
        "kafka-topics kafka-consumer-groups kafka-configs kafka-acls kafka-storage",
        "queue",
        by_verb=False,
        reads="--list|--describe",
        destroys="--delete|--delete-offsets|--delete-config|--remove|--reset-offsets, format",
    ),
    Program("kafka-delete-records kafka-streams-application-reset", "queue", destroys="..."),
    Program("rabbitmqctl", "queue", destroys="force_reset", halts="stop|stop_app|shutdown"),
    Program(
        "celery",
        "queue",
        by_verb=False,
        valued="-A --app -b --broker",
        destroys="purge, amqp queue.purge|queue.delete",
    ),
    Program("rpk", "queue", destroys="topic trim|trim-prefix, group seek"),
    Program("nats", "queue", harmless="pub|publish|request|req|sub|subscribe"),
    Program("rabbitmqadmin pulsar-admin pulsarctl confluent kafkactl kaf rq artemis activemq zkcli", "queue"),
)
