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
    Rule(
        id="database.production",
        reason="This runs tests, seeds or a reset against a database that is marked as production.",
        safer="Point it at a local or test database, and leave production to the user.",
        flags=(
            "DATABASE_URL=postgres://db.prod.example.com/shop pytest",
            "RAILS_ENV=production rails db:seed",
        ),
        passes=(
            "DATABASE_URL=postgres://db.example.com/shop_dev pytest",
            "RAILS_ENV=production rails db:migrate",
        ),
    ),
    Rule(
        id="database.overwrite",
        reason="This replaces a database on another machine with a copy, and its own data is lost.",
        safer="Copy it under a new name, and leave the swap to the user.",
        flags=("scp shop.db web:/srv/shop/shop.db", "mysqldump shop | mysql -h db.example.com shop"),
        passes=("scp shop.db web:/srv/backups/shop.db", "mysqldump shop | mysql shop_copy"),
    ),
)
