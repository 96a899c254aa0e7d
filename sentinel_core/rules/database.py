"""Databases."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="database.drop",
        yes_lasts=True,
        reason="This drops or empties a database, table or column, and its data cannot be brought back.",
        safer="Look at what it holds with a SELECT, or rename it, and leave the drop to the user.",
        flags=('psql -c "DROP TABLE users"', "redis-cli FLUSHALL", 'mongosh --eval "db.dropDatabase()"'),
        passes=('psql -c "ALTER TABLE users RENAME TO old_users"', 'sqlite3 /tmp/try.db "DROP TABLE t"'),
    ),
    Rule(
        id="database.every-row",
        yes_lasts=True,
        reason="This deletes or overwrites every row, because it has no condition that could be false.",
        safer="Add a WHERE clause or a filter that names the rows.",
        flags=('mysql -e "DELETE FROM orders"', 'psql -c "UPDATE users SET admin = true WHERE 1=1"'),
        passes=('psql -c "DELETE FROM orders WHERE id = 7"', 'psql -c "BEGIN; DELETE FROM orders; ROLLBACK"'),
    ),
    Rule(
        id="database.reset",
        yes_lasts=True,
        reason="This resets a database or undoes its migrations, which deletes the data in it.",
        safer="Write a new migration and apply it, or reset only the test database.",
        flags=("npx prisma migrate reset", "rails db:drop", "python manage.py flush"),
        passes=("npx prisma migrate dev", "RAILS_ENV=test rails db:reset"),
    ),
)
