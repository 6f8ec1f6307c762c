"""Every model says what in it derives from posts, and masking and erasure can reach that."""

import inspect

import pytest
from django.apps import apps
from django.db import models

from annotator.actions.privacy.following import nearest_source
from annotator.models import Author, Post
from annotator.models.operations.files import StoredFile
from annotator.models.privacy.derived import FromPosts

MODELS = list(apps.get_app_config("annotator").get_models())
HOLDERS = (
    models.CharField,
    models.TextField,
    models.JSONField,
    models.BinaryField,
    models.FileField,
)


def holders_in(model):
    fields = {
        field.name
        for field in model._meta.concrete_fields
        if isinstance(getattr(field, "base_field", field), HOLDERS) and not field.choices
    }
    properties = inspect.getmembers(model, lambda member: isinstance(member, property))
    return fields | {
        name for name, one in properties if one.fget.__annotations__.get("return") is StoredFile
    }


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.__name__)
def test_a_model_declares_what_derives_from_posts(model):
    declared = getattr(model, "from_posts", FromPosts())
    paths = f"{declared.prose} {declared.coded} {declared.custom} {declared.unrelated}".split()
    named = {path.partition(".")[0] for path in paths}
    assert not holders_in(model) - named, "Name these in the model's `from_posts`."
    assert all(hasattr(model, name) for name in named)
    source = nearest_source(model, [Post, Author])
    assert source or not declared.prose, "A mask cannot find these rows."
    assert source or declared.ends_with or not declared.coded, "An erasure cannot find these rows."


def test_nothing_stands_in_the_way_of_an_erasure():
    links = [
        field for model in MODELS for field in model._meta.concrete_fields if field.is_relation
    ]
    assert not [
        link
        for link in links
        if nearest_source(link.related_model, [Post, Author])
        and link.remote_field.on_delete not in (models.CASCADE, models.SET_NULL)
    ]
