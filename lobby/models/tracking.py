from typing import Any, Self

from django.db import models


class DirtyFieldsModel(models.Model):
    """A row that knows which of its fields were changed, so that a move writes only those."""

    _stored: dict[str, Any]

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        super().save(**kwargs)
        self._stored = {field.attname: getattr(self, field.attname) for field in self._meta.concrete_fields}

    @classmethod
    def from_db(cls, db: Any, field_names: Any, values: Any, **kwargs: Any) -> Self:
        row = super().from_db(db, field_names, values, **kwargs)
        row._stored = dict(zip(field_names, values, strict=True))
        return row

    def take_changes(self) -> dict[str, Any]:
        """Return the changed fields, which the caller is to write, and mark them as stored."""
        current = vars(self)
        changes = {name: current[name] for name, stored in self._stored.items() if current[name] != stored}
        self._stored = self._stored | changes
        return changes

    def clone(self) -> Self:
        """Return a copy whose fields can be set without changing this row's."""
        clone = object.__new__(type(self))
        vars(clone).update(vars(self))
        return clone
