import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from heartline.stores import migrations
from heartline.stores.database import FILE_NAME, Database
from heartline.stores.tables import metadata
from tests.durability.release_database import FOLDER, LATER, SECRET
from tests.fakes import fake_companion, states
from tests.memory.talk import diary, texts


@pytest.mark.filterwarnings("ignore:.*expression-based index")  # PostgreSQL compares those.
def test_the_migrations_make_the_tables_that_the_code_uses(home, database_url):
    with closing(Database(home, database_url)) as database, database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        for table in metadata.tables.values():  # Alembic compares no primary keys.
            made = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert made == [column.name for column in table.primary_key]


def test_the_listed_revisions_are_those_of_the_files():
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == migrations.REVISIONS


@pytest.mark.parametrize(
    "revision", sorted({path.stem for path in FOLDER.glob("*.db")} | {migrations.REVISIONS[-1]})
)
def test_a_database_of_each_release_opens_with_everything_in_it(home, revision):
    home.mkdir()
    shutil.copy(FOLDER / f"{revision}.db", home / FILE_NAME)
    with fake_companion(reflections={"我对花生过敏": states("用户对花生过敏", "花生过敏")}) as her:
        facts = [(fact.text, fact.source, fact.pinned, bool(fact.until)) for fact in her.facts(history=True)]
        assert facts == [
            ("用户住在成都", "message", False, True),
            ("用户住在厦门", "message", False, False),
            ("用户是护士", "user", True, False),
        ]
        assert [(plan.text, plan.start.day, plan.open) for plan in her.plans()] == [("答辩", 4, True)]
        (move,) = her.aliases()["大迁徙"]
        assert (move.text, move.summary, move.deep.motive) == ("我搬到厦门了", "用户搬家", "想住在海边")
        assert her.recall("厦门", now=LATER)[0].why.keys() >= {"bm25", "vector"}
        assert her.recall("2026年1月9日", now=LATER)[0].id == "imported"
        assert (SECRET in diary(her), her.remember([_again("forgotten")])) == (False, 0)
        assert diary(her, user="other") == ["I keep bees", "嗯，知道了。"]
        assert her.mood(now=LATER).frustration > 0
        assert her.why(her.history()[-1].id).reading.target == "character"

        (outing,) = her.history(thread="outing")
        assert outing.reply == "去博物馆吧"
        her.switch(outing.versions[0])
        assert her.history(thread="outing")[0].reply == "去灯塔吧"

        assert her.backlog().waiting == 1
        her.chat("还记得我吗", now=LATER)
        her.flush()
        assert "用户对花生过敏" in texts(her.facts())


def test_a_correction_from_before_they_were_marked_is_still_one(home):
    home.mkdir()
    with closing(sqlite3.connect(shutil.copy(FOLDER / "0002.db", home / FILE_NAME))) as old, old:
        keys = dict(old.execute("SELECT text, key FROM heartline_facts"))
        for key, ended in enumerate(("用户住在成都", "用户住在厦门"), 1000):
            old.execute(
                "INSERT INTO heartline_fact_events (owner, key, fact, ends, successor, at) "
                "SELECT owner, ?, ?, 1, key, 1.8e9 FROM heartline_facts WHERE source = 'user'",
                (key, keys[ended]),
            )
    with fake_companion() as her:
        (correction,) = her.facts()
        assert texts(her.forget(correction.id).facts) == ["用户住在厦门", correction.text]
        assert (her.facts(), texts(her.facts(history=True))) == ([], ["用户住在成都"])


def _again(id_):
    return {"id": id_, "time": LATER, "role": "user", "text": SECRET}
