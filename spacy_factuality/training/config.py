"""The TOML file that says what to train."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from spacy_factuality.model.architectures import find_architecture
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.scales import DATASETS, GOLD, SCALES, UNIFIED

SOURCES = (
    *GOLD,
    "relabelled",
    "labelled",
    "written",
    "lifelike",
    "generated",
    "varied",
    "made-up",
    "silver",
    "examples",
)
PACKAGED = "packaged"
Schema = TypeVar("Schema", bound=BaseModel)


def _one_of(names: tuple[str, ...]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"{name!r} is not one of {', '.join(names)}")
        return name

    return AfterValidator(check)


Scale = Annotated[str, _one_of(SCALES)]
Source = Annotated[str, _one_of(SOURCES)]
Dataset = Annotated[str, _one_of(GOLD)]


class Stage(BaseModel, extra="forbid"):
    # How often an epoch shows each source: 0.5 is a random half, 2 is twice.
    sources: Annotated[dict[Source, PositiveFloat], Field(min_length=1)]
    epochs: PositiveInt = 1
    learning_rate: PositiveFloat = 1e-3
    head_learning_rate: PositiveFloat | None = None  # where the head's own should be higher
    batch_words: PositiveInt = 1000
    scale_weights: dict[Scale, PositiveFloat] = {}
    huber_deltas: dict[Scale, PositiveFloat] = {}
    hint_weight: NonNegativeFloat = 0
    hidden_verbs: Annotated[float, Field(ge=0, le=1)] = 0
    generated_sentences: PositiveInt = 10_000
    # The sources' proportions in an epoch, reached by repeating those that are too small.
    mix: dict[Source, PositiveFloat] = {}
    constant_rate: bool = False
    start_share: Annotated[float, Field(ge=0, lt=1)] = 0  # of `start_from`, mixed in afterwards
    head_only: bool = False  # train just the head
    keep_best: list[Dataset] = []  # the dev splits that choose among the epochs
    calibrate: list[Dataset] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.mix and self.mix.keys() != self.sources.keys():
            raise ValueError("`mix` must name the same sources as `sources`")
        return self


class Distillation(BaseModel, extra="forbid"):
    teacher: str  # a model folder, or the config that trains one
    gold_stages: NonNegativeInt = 0  # the teacher's stages after which it labels the gold scales
    gold: list[Dataset] = []  # training sets to label as well
    probes: NonNegativeInt = 0  # generated sentences that put each verb in each frame
    negated: NonNegativeInt = 0  # sampled sentences to label again with their verb negated
    words: PositiveInt = 1_000_000
    weights: dict[str, PositiveFloat] = {}  # by the name of a file of text: how much to favour it
    shard_words: PositiveInt = 25_000
    int8: bool = False  # label in 8-bit integers


class Config(BaseModel, extra="forbid"):
    name: str | None = None  # for tables of results
    seed: NonNegativeInt = 0
    architecture: str = "bilstm"
    start_from: str | None = None  # a model folder, or PACKAGED
    scales: Annotated[list[Scale], Field(min_length=1)] = [UNIFIED, *DATASETS]
    default_scale: Scale = UNIFIED
    event_threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5
    kinds_and_sources: bool = False
    network: dict[str, Any] = {}
    stages: Annotated[list[Stage], Field(min_length=1)]
    distill: Distillation | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        fixed = {"architecture", "network", "scales", "default_scale", "event_threshold"}
        if self.start_from and (clash := fixed & self.model_fields_set):
            raise ValueError(
                f"`{min(clash)}` comes from the model in `start_from`, so leave it out"
            )
        if not self.start_from and any(stage.start_share for stage in self.stages):
            raise ValueError("`start_share` needs `start_from`")
        if self.default_scale not in self.scales:
            raise ValueError("`default_scale` must be one of `scales`")
        head_keys = "hint_weight", "head_only", "head_learning_rate", "kinds_and_sources"
        for key in head_keys if self.architecture == "paper" else ():
            if any(getattr(part, key, None) for part in (self, *self.stages)):
                raise ValueError(f"the architecture `paper` takes no `{key}`")
        self.network = find_architecture(self.architecture).Settings(**self.network).model_dump()
        return self


def find_config(path: Path) -> Path:
    """The built-in config of that name, unless it names a file."""
    built_in = Path(__file__).with_name("adapt.toml")
    return built_in if str(path) == built_in.stem and not path.is_file() else path


def read_config(path: Path) -> Config:
    return read_toml(path, Config, "docs/training.md")


def read_toml(path: Path, schema: type[Schema], manual: str) -> Schema:
    try:
        return schema(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise FactualityError(f"Cannot read the config {path}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise FactualityError(f"{path} is not TOML in UTF-8: {error}.") from error
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, problem['loc'])) or 'config'}: {problem['msg']}"
            for problem in error.errors()
        )
        raise FactualityError(f"{path}: {problems}. See {manual}.") from error
