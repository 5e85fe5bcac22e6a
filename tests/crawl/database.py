"""Undoing what a request did, and finding out what it changed."""

import re
from contextlib import contextmanager

from django.core import mail
from django.db import connection, transaction

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)')
#: These tables only keep a browser signed in or tell open pages to refresh, so writing them again changes
#: nothing.
BOOKKEEPING_TABLES = {"django_session", "lobby_lock", "lobby_topicchange"}
BOOKKEEPING_COLUMNS = {"version"}


@contextmanager
def rolled_back():
    sent = len(mail.outbox)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    del mail.outbox[sent:]


def changes_of(work):
    """Run `work` and undo it. Return its result, and the names of the tables whose rows it changed."""
    written = set()

    def note_write(execute, sql, *arguments):
        written.update(WRITE.findall(sql)[:1])
        return execute(sql, *arguments)

    sent = len(mail.outbox)
    with rolled_back():
        with connection.execute_wrapper(note_write):
            result = work()
        after = {table: _rows(table) for table in sorted(written - BOOKKEEPING_TABLES)}
        mailed = ["the outbox"] if len(mail.outbox) > sent else []
    return result, [table for table, rows in after.items() if rows != _rows(table)] + mailed


def _rows(table):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
        kept = [index for index, it in enumerate(cursor.description) if it[0] not in BOOKKEEPING_COLUMNS]
        return sorted(repr([row[index] for index in kept]) for row in cursor.fetchall())
