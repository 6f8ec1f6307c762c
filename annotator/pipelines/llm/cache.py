"""Sound replies are kept, so that no question is paid for twice."""

import json
from contextlib import suppress
from typing import Any
from uuid import UUID

from annotator.models import CachedReply, Endpoint
from annotator.models.privacy.encryption import decrypt, encrypt, keyed_digest
from annotator.models.privacy.freshness import Outdated, fresh_write
from inference.language_models.requests import BadReply, Request, answer_in


def _digest(endpoint: Endpoint, request: Request) -> UUID:
    asked = [request.messages, request.schema, request.temperature, request.repeat]
    asked += sorted(endpoint.parameters.items())
    return UUID(bytes=keyed_digest(endpoint.base_url, endpoint.model, json.dumps(asked)))


def cached_answer(endpoint: Endpoint, request: Request) -> Any | None:
    replies = CachedReply.objects.filter(project=endpoint.pk)
    if cached := replies.filter(request_digest=_digest(endpoint, request)).first():
        with suppress(BadReply):
            return answer_in(decrypt(cached.content), request)
    return None


def keep_reply(endpoint: Endpoint, request: Request, content: str) -> None:
    entry = CachedReply(
        project_id=endpoint.pk,
        request_digest=_digest(endpoint, request),
        content=encrypt(content.encode(errors="replace").decode()),
    )
    with suppress(Outdated), fresh_write():  # It may repeat what has been masked since.
        CachedReply.objects.bulk_create(
            [entry],
            update_conflicts=True,
            unique_fields=["project", "request_digest"],
            update_fields=["content"],
        )
