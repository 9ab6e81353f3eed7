"""Keeping, finding and deleting, on both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, func, select, update

from swarm.errors import InputError
from workers.settings import Settings
from workers.store import blobs, datasets, jobs, keys, retention, schema
from workers.store.database import Database
from workers.store.datasets import NewDataset
from workers.store.errors import ConflictError, NotFoundError, QueueFullError, UnavailableError
from workers.store.intake import Intake, NewJob
from workers.store.leases import claim
from workers.store.lookup import Idempotency
from workers.store.migrate import open_database
from workers.store.transitions import Ending


def add(database, owner="ann", **details):
    return Intake(database, 1000).add(NewJob(owner, "probe", "{}", **details)).id


def finish_next(database, **outputs):
    claim(database, "worker", 60).finish(Ending(schema.State.SUCCEEDED, "{}", **outputs), 0)


@pytest.mark.parametrize("size", [0, 1, 7, 8, 9, 100])
def test_a_blob_comes_back_whole_from_its_chunks(database, monkeypatch, size):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 8)
    add(database, id=(job := schema.new_id()))
    finish_next(database, model=bytes(range(size)))
    assert jobs.with_model(database, "ann", job)[1] == bytes(range(size))


def test_racing_requests_with_one_idempotency_key_make_one_job(database):
    same = Idempotency("key", "request")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: add(database, idempotency=same), range(8)))) == 1
    assert len(jobs.page(database, "ann", None, 10)) == 1
    assert add(database, "bob", idempotency=same) != add(database, idempotency=same)
    with pytest.raises(InputError, match="another spec"):
        add(database, idempotency=Idempotency("key", "other"))


def test_the_queue_takes_its_limit_and_more_once_there_is_room(database):
    intake = Intake(database, most_queued=2)
    for _ in range(2):
        intake.add(NewJob("ann", "probe", "{}"))
    with pytest.raises(QueueFullError):
        intake.add(NewJob("ann", "probe", "{}"))
    finish_next(database)
    assert intake.add(NewJob("ann", "probe", "{}")).state == "queued"


def test_filters_and_pages(database):
    made = [add(database, labels=["all", f"n={n % 2}", "\0'%"]) for n in range(5)]
    add(database, "bob", labels=["all"])
    finish_next(database)

    def found(before=None, limit=10, **filters):
        return [job.id for job in jobs.page(database, "ann", before, limit, **filters)]

    assert found(having_labels=["all", "\0'%"]) == made[::-1]
    assert found(having_labels=["all", "n=0"], state=schema.State.QUEUED) == [made[4], made[2]]
    assert found(kind="fit") == []
    assert found(jobs.get(database, "ann", made[3]).serial, 2) == [made[2], made[1]]


def test_what_a_job_needs_cannot_be_deleted_until_it_ends(database):
    data = datasets.upload(database, "ann", NewDataset(b"rows", "{}")).id
    earlier = add(database)
    finish_next(database)
    user = add(database, uses=[data, earlier])
    for remove, needed in ((datasets.remove, data), (jobs.remove, earlier)):
        with pytest.raises(ConflictError, match=user):
            remove(database, "ann", needed)
    finish_next(database)
    datasets.remove(database, "ann", data)
    with pytest.raises(InputError, match="just been deleted"):
        add(database, uses=[data])


def test_an_inline_dataset_goes_with_its_last_job_and_an_upload_stays(database):
    inline = NewDataset(b"inline", "{}")
    uploaded = datasets.upload(database, "ann", NewDataset(b"uploaded", "{}")).id
    first = add(database, inline=[inline], uses=[uploaded])
    second = add(database, uses=[inline.id])
    jobs.remove(database, "ann", first)
    assert datasets.content(database, "ann", inline.id) == b"inline"
    jobs.remove(database, "ann", second)
    with database.read() as connection:
        assert connection.scalars(select(schema.blobs.c.content)).all() == [b"uploaded"]


def test_retention_takes_only_old_ended_jobs_that_nothing_needs(database, monkeypatch):
    monkeypatch.setattr(retention, "_BATCH", 1)  # What must stay may not fill the batch.
    unsent = add(database, callback_url="http://lab.example/")
    needed, old, recent = (add(database) for _ in range(3))
    for _ in range(4):
        finish_next(database)
    waiting = add(database, uses=[needed])
    with database.write() as connection:
        aged = update(schema.jobs).where(schema.jobs.c.id != recent)
        connection.execute(aged.values(finished_at=schema.jobs.c.finished_at - 2 * 86400))
    retention.remove_old_jobs(database, days=1)
    left = {job.id for job in jobs.page(database, "ann", None, 10)}
    assert left == {unsent, needed, recent, waiting}
    with pytest.raises(NotFoundError):
        jobs.get(database, "ann", old)


@pytest.mark.parametrize("given", ["", "\0", "' OR 1=1 --", "é" * 20, "0" * 20])
def test_any_text_is_merely_an_unknown_id(database, given):
    for find in (jobs.get, datasets.get):
        with pytest.raises(NotFoundError):
            find(database, "ann", given)


def test_keys_are_stored_hashed_and_can_be_revoked(database):
    key_id, key = keys.create(database, "ann")
    assert keys.owner_of(database, key) == "ann"
    with database.read() as connection:
        assert key[7:] not in str(connection.execute(select(schema.keys)).all())
    keys.revoke(database, key_id)
    assert keys.owner_of(database, key) is None


def test_an_upload_that_breaks_off_is_never_listed_and_leaves_nothing(database, monkeypatch):
    def die_after_one(*arguments):
        yield next(whole(*arguments))
        raise SystemExit

    whole, inline = blobs.chunks, NewDataset(b"inline", "{}")
    add(database, inline=[inline])
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 8)
    monkeypatch.setattr(blobs, "chunks", die_after_one)
    with pytest.raises(SystemExit):
        datasets.upload(database, "ann", NewDataset(bytes(100), "{}"))
    assert datasets.page(database, "ann", None, 9) == []
    datasets.remove_abandoned(database, seconds=-1)
    with database.read() as connection:
        assert connection.scalars(select(schema.blobs.c.content)).all() == [b"inline"]


def test_racing_uploads_with_one_idempotency_key_make_one_dataset(database):
    def upload(_):
        return datasets.upload(database, "ann", NewDataset(b"rows", "{}"), Idempotency("k", "r")).id

    with ThreadPoolExecutor(4) as pool:
        [made] = set(pool.map(upload, range(8)))
    with database.read() as connection:
        assert connection.scalars(select(schema.blobs.c.holder_id)).all() == [made]


@pytest.mark.slow
def test_postgresql_finds_no_query_of_the_queue_worth_compiling(postgres, tmp_path):
    database = open_database(Settings(data_dir=tmp_path, database_url=postgres.new_database()))
    queries = {}
    event.listen(database.engine, "before_cursor_execute", lambda *x: queries.update([x[2:4]]))
    for owner in ("ann", "bob"):
        Intake(database, 9).add(NewJob(owner, "probe", "{}", parts=8_000))
    claim(database, "worker", 60).renew(None, 1)
    with database.read() as connection:
        costs = [
            connection.exec_driver_sql(f"EXPLAIN (FORMAT JSON) {query}", values).scalar()[0]["Plan"]
            for query, values in list(queries.items())
            if query.startswith(("SELECT", "WITH", "UPDATE"))
        ]
        threshold = float(connection.exec_driver_sql("SHOW jit_above_cost").scalar())
    assert len(costs) > 5
    assert max(plan["Total Cost"] for plan in costs) < threshold / 2


@pytest.mark.slow
def test_a_connection_that_postgresql_has_closed_is_replaced_unnoticed(postgres, tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=postgres.new_database())
    database, process = Database(settings), select(func.pg_backend_pid())
    with database.read() as connection, Database(settings).read() as other:
        first = connection.scalar(process)
        connection.close()
        assert other.scalar(select(func.pg_terminate_backend(first, 10_000)))
    with database.read() as connection:
        assert connection.scalar(process) != first


def test_large_tables_are_stored_in_steps_and_a_broken_attempt_leaves_none(database, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 4)
    job, put_chunk = add(database), blobs.put_chunk

    def up_to_two(connection, chunk):
        if chunk["chunk"] == 2:
            raise UnavailableError("the power has failed")
        put_chunk(connection, chunk)

    def stored():
        with database.read() as connection:
            return blobs.get_all(connection, job, "")

    lease = claim(database, "worker", 60)
    lease.save("v", b"safe", 1)
    with monkeypatch.context() as broken:
        broken.setattr(blobs, "put_chunk", up_to_two)
        with pytest.raises(UnavailableError):
            lease.finish(Ending(schema.State.SUCCEEDED, "{}", tables={"old": b"0123456789"}), 1)
    assert stored() == {"checkpoint/-1/v": b"safe", "table/old": b"01234567"}
    with pytest.raises(ConflictError):
        jobs.table(database, "ann", job, "old")
    lease.finish(Ending(schema.State.SUCCEEDED, "{}", tables={"new": b"abcdefghi"}, model=b"m"), 1)
    assert stored() == {"table/new": b"abcdefghi", "model": b"m"}
    assert jobs.table(database, "ann", job, "new") == b"abcdefghi"
