"""Users' JSON and YAML checked against a declared form, with errors that name the place."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from helpers.errors import InputError
from helpers.files.text import read_data


class Form(BaseModel):
    """Field names may be in any case. An unknown one is an error, since it is most often a slip."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, data: Any) -> Any:
        return {str(k).strip().lower(): v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


F = TypeVar("F", bound=Form)


def read_form(path: str | Path, form: type[F]) -> F:
    try:
        return form.model_validate(read_data(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = " > ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ").replace("Extra inputs are not permitted", "unknown field")
        raise InputError(f"{Path(path).name}, {place or 'top level'}: {cause}. See docs/formats.md.") from None
