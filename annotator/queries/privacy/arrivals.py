"""Recognising a file's rows: what was erased stays out, and our own exports are known again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from annotator.domain.errors import Conflict
from annotator.domain.privacy.masking import MASK, is_masked_copy, masked
from annotator.domain.privacy.passages import bare, is_distinctive, sentences_in
from annotator.formats.posts.records import Record
from annotator.models import Author, Item, Post, Tombstone
from annotator.models.privacy.encryption import decrypt, keyed_digest, pseudonym_of
from annotator.models.sql import bound_query

_PSEUDONYM = re.compile("[0-9a-f]{16}")
_OWN_ID = re.compile("(item|post)-([0-9]{1,17})")  # What exports call a post that came with no id.


class Recognition(NamedTuple):
    is_erased: bool
    pseudonym: str | None  # To store the row under.
    fingerprint: UUID | None  # Of the stored post that the row was exported from.


def _digest(project_id: UUID, words: bytes, owner: str = "") -> str:
    return keyed_digest(str(project_id), "erased", owner, words.decode()).hex()


def digests_to_keep(project_id: UUID, posts: QuerySet[Post]) -> Iterator[str]:
    """Of each wording that these posts have had: the original, and each state of its masks."""
    others = Post.objects.filter(text_digest__in=posts.values("text_digest")).exclude(pk__in=posts)
    shared = set(others.values_list("text_digest", flat=True))
    for post in (
        posts.select_related("author").prefetch_related("earlier_masks", "items").iterator(500)
    ):
        original, items = decrypt(post.original), post.items.all()
        earlier = (one.spans for one in post.earlier_masks.all())
        ids = (
            [post.external_id]
            if post.external_id
            else [f"post-{post.pk}", *(f"item-{item.pk}" for item in items)]
        )
        for text in {original, post.text, *(masked(original, spans) for spans in earlier)} - {""}:
            for owner in [post.author.pseudonym] if post.author else ids:
                yield _digest(project_id, bare(text), owner)
            units = (bare(text[start:end]) for item in items for start, end in item.spans)
            if post.text_digest not in shared:
                for words in filter(is_distinctive, {bare(text), *sentences_in(text), *units}):
                    yield _digest(project_id, words)


class Arrivals:
    """One import's check. Ask it about a few thousand rows at a time."""

    def __init__(self, project_id: UUID) -> None:
        self._project_id = project_id
        self._tombstones = Tombstone.objects.filter(project=project_id)
        self._erased_before = self._tombstones.count()

    def recognise(self, rows: Sequence[Record]) -> list[Recognition]:
        own = self._own_pseudonyms(rows)
        project = str(self._project_id)
        of_author = {
            name: name if name in own else pseudonym_of(project, name)
            for name in {row.author for row in rows} - {""}
        }
        pseudonyms = [of_author.get(row.author) for row in rows]
        erased = self._erased(rows, pseudonyms) if self._erased_before else [False] * len(rows)
        return list(
            map(Recognition, erased, pseudonyms, self._exported_from(rows, own), strict=True)
        )

    def confirm(self) -> None:
        """Call under the import's lock, before storing."""
        if self._tombstones.count() != self._erased_before:
            raise Conflict(
                gettext_noop("Posts were erased while this file was being read. Import it again.")
            )

    def _among_tombstones(self, digests: set[str]) -> set[str]:
        query = "SELECT digest FROM annotator_tombstone WHERE project_id = %s AND digest = ANY(%b::text[])"
        return {digest for (digest,) in bound_query(query, [self._project_id, list(digests)])}

    def _own_pseudonyms(self, rows: Sequence[Record]) -> set[str]:
        if not (alike := set(filter(_PSEUDONYM.fullmatch, {row.author for row in rows}))):
            return alike
        authors = Author.objects.filter(project=self._project_id, pseudonym__in=alike)
        return {*authors.values_list("pseudonym", flat=True), *self._among_tombstones(alike)}

    def _erased(self, rows: Sequence[Record], pseudonyms: Sequence[str | None]) -> list[bool]:
        """By its author; by its words, if they are distinctive; or by most of its sentences."""
        shares: list[dict[str, float]] = []
        for row, pseudonym in zip(rows, pseudonyms, strict=True):
            whole = bare(row.text)
            share: dict[str, float] = defaultdict(float)
            for words in filter(is_distinctive, sentences_in(row.text)):
                share[_digest(self._project_id, words)] += len(words) / len(whole)
            sure = (_digest(self._project_id, whole, owner) for owner in {"", pseudonym or row.id})
            shares.append(share | dict.fromkeys([pseudonym or "", *sure], 1))
        found = self._among_tombstones(set().union(*shares))
        return [sum(share[digest] for digest in share.keys() & found) > 0.5 for share in shares]

    def _exported_from(self, rows: Sequence[Record], own: set[str]) -> list[UUID | None]:
        """A row is a stored post if it has that post's id and author, and its text but for masks."""
        ours = [
            row.author in own
            or (
                not row.author
                and (row.is_export or MASK in row.text or bool(_OWN_ID.fullmatch(row.id)))
            )
            for row in rows
        ]
        if not any(ours):
            return [None] * len(rows)
        keys = [
            (row.author, row.id) if is_ours and (row.author or row.id) else None
            for row, is_ours in zip(rows, ours, strict=True)
        ]
        candidates = self._stored_as({key for key in keys if key})
        return [
            next(
                (
                    post.fingerprint
                    for post in candidates.get(key, ())
                    if is_masked_copy(row.text, decrypt(post.original))
                ),
                None,
            )
            for row, key in zip(rows, keys, strict=True)
        ]

    def _stored_as(self, keys: set[tuple[str, str]]) -> dict[tuple[str, str] | None, list[Post]]:
        """The posts that an export may have given each (author, id), and more."""
        numbered = [match for _, name in keys if (match := _OWN_ID.fullmatch(name))]
        items = Item.objects.filter(pk__in=[match[2] for match in numbered if match[1] == "item"])
        names = {f"item-{pk}": post for pk, post in items.values_list("pk", "post")}
        names |= {match[0]: int(match[2]) for match in numbered if match[1] == "post"}
        posts = Post.objects.filter(project=self._project_id).select_related("author")
        unnumbered = [key for key in keys if key[1] not in names]
        found: dict[tuple[str, str] | None, list[Post]] = defaultdict(list)
        by_number = posts.in_bulk(names.values())
        for author, name in keys:
            if post := by_number.get(names.get(name)):
                found[author, name].append(post)
        for wanted in (
            Q(
                author__project=self._project_id,
                author__pseudonym__in={author for author, _ in unnumbered} - {""},
            ),
            Q(author=None, external_id__in={name for author, name in unnumbered if not author}),
        ):
            for post in posts.filter(wanted):
                author = post.author.pseudonym if post.author else ""
                for name in {post.external_id, ""}:
                    found[author, name].append(post)
        return found
