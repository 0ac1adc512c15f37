"""Check a part of params.yaml against a pydantic dataclass, and word what is wrong with it."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError

from covey.messages.errors import CoveyError, check_choice
from covey.remote.logins import without_logins

STRICT = ConfigDict(strict=True)


def _all_different(seeds: list[int]) -> list[int]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("a seed is repeated")
    return seeds


# A description completes the sentence "It must be ...".
Seeds = Annotated[
    list[int],
    Field(min_length=1, description="a list of different whole numbers, as in [0, 1, 2]"),
    AfterValidator(_all_different),
]
Entries = Annotated[
    dict[
        Annotated[str, Field(pattern=r"^\w[\w-]*$")],
        Annotated[dict[str, Any], BeforeValidator(lambda entry: {} if entry is None else entry)],
    ],
    Field(
        min_length=1,
        description="names of letters, digits, _ and -, each with its settings, as in `name: {}`",
    ),
]


def checked[Section](kind: type[Section], owner: str, settings: Any, **implied: Any) -> Section:
    """Return the `settings` of `owner` as a `kind`. `implied` fields are not for users to set."""
    if not isinstance(settings, dict):
        raise CoveyError(f"`{owner}` must map settings to values, as in `{owner}: {{}}`.")
    fields = kind.__pydantic_fields__  # type: ignore[attr-defined]
    for name in settings:
        check_choice(f"setting of {owner}:", name, [key for key in fields if key not in implied])
    try:
        return kind(**settings, **implied)
    except ValidationError as error:
        problem = error.errors()[0]
    if not problem["loc"]:  # a check of several settings together, which words its own refusal
        raise problem["ctx"]["error"]
    name = problem["loc"][0]
    expected = fields[name].description or problem["msg"].removeprefix("Input should be ")
    if problem["type"] == "missing":
        raise CoveyError(f"`{owner}` needs `{name}`: {expected}.")
    wrong = without_logins(repr(problem["input"]))
    raise CoveyError(f"`{name}` of {owner} must be {expected}, not {wrong}.")
