"""Categories in PostgreSQL: loading this process's catalog, and adding to it."""

from collections.abc import Sequence
from hashlib import blake2b
from uuid import UUID

from django.db import transaction
from pydantic_core import to_json

from tickets.catalog import Catalog, Identity, identity
from tickets.models import Category
from tickets.revisions import Revisions, advance, current_revisions
from tickets.sql import run_sql
from tickets.vocabulary import Labels, Vocabulary, record_values, vocabulary_at

_loaded: dict[Vocabulary, Catalog] = {}


def digest(content: object) -> UUID:
    return UUID(bytes=blake2b(to_json(content), digest_size=16).digest())


def catalog_at(revisions: Revisions) -> Catalog:
    """The catalog as of these revisions or later. Only categories that are new to this process are read."""
    vocabulary = vocabulary_at(revisions.attributes)
    catalog = _loaded.get(vocabulary)
    if catalog is not None and catalog.revision == revisions.categories:
        return catalog
    # The last revision seen is gone if it was read inside a transaction that then rolled back.
    if catalog is None or not run_sql(
        "SELECT FROM tickets_category WHERE revision = $1::bigint LIMIT 1", catalog.revision
    ):
        catalog = Catalog(vocabulary)
    rows = run_sql("SELECT id, labels, revision FROM tickets_category WHERE revision > $1::bigint", catalog.revision)
    if rows:
        catalog = catalog.extended([row[:2] for row in rows], revision=max(row[2] for row in rows))
    _loaded.clear()
    _loaded[vocabulary] = catalog
    return catalog


def last_catalog() -> Catalog | None:
    """The one that this process loaded last, whether or not it is current."""
    return next(iter(_loaded.values()), None)


def current_catalog() -> Catalog:
    return catalog_at(current_revisions())


def category_ids(catalog: Catalog, combinations: Sequence[Labels]) -> list[int]:
    """The category of each combination of values, created if it is new."""
    identities = [identity(labels) for labels in combinations]
    new: dict[Identity, Labels] = {}
    for key, labels in zip(identities, combinations, strict=True):
        if key not in catalog.ids:
            new.setdefault(key, labels)
    if new:
        _create(new)
        catalog = current_catalog()
    return [catalog.ids[key] for key in identities]


@transaction.atomic
def _create(wanted: dict[Identity, Labels]) -> None:
    revision = advance("categories")  # First, as in a change to attributes, which may record the same values.
    values = record_values((name, value) for labels in wanted.values() for name in labels for value in labels[name])
    by_digest = {digest(sorted(key)): key for key in wanted}
    for taken in Category.objects.filter(digest__in=by_digest).values_list("digest", flat=True):
        del by_digest[taken]
    rows = []
    for key_digest, key in by_digest.items():
        labels: dict[str, list[str]] = {}
        for name, value in sorted(key):
            labels.setdefault(name, []).append(values[name, value].label)
        rows.append(Category(digest=key_digest, labels=labels, revision=revision))
    Category.objects.bulk_create(rows, batch_size=5_000)
    # Another process got there first. A revision always names the newest category, so give this one back.
    transaction.set_rollback(not rows)
