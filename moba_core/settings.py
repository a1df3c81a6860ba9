"""Every setting, by section. The defaults are the laptop preset."""

from collections.abc import Callable
from math import inf
from typing import Annotated, Literal, Self, cast

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    StrictFloat,
    field_validator,
)

from moba_core.players import MAX_PLAYERS
from moba_core.toml_file import Table

Heroes = str | tuple[str, ...]
Share = Annotated[float, Field(ge=0, le=1)]
Players = Annotated[
    tuple[Annotated[str, Field(min_length=1)], ...],
    Field(max_length=MAX_PLAYERS),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
]
MIN_ACTIONS_PER_MINUTE = 10


class RunConfig(Table):
    seed: int = Field(default=0, ge=0, lt=2**63)
    """Seeds the weights, the games and the sampling."""
    samples: PositiveInt = 30_000_000
    """Stop after this many samples. The schedules span them."""
    pause_at: NonNegativeInt = 0
    """Also stop at this many samples, with the schedules unchanged; 0 means never."""
    minutes: NonNegativeFloat = 0
    """Also stop after this long; 0 means no limit."""
    init: str = ""
    """A player whose weights the run starts from; empty means random weights."""
    lockstep: bool = False
    """Call the roles in turn in one process, so that a seed repeats exactly."""
    lag: int | tuple[int, ...] = 0
    """In lockstep, hold each model back for exactly this many updates. A list is by AI server."""
    ai_servers: int = Field(default=0, ge=0, le=2**20)
    """AI server processes; 0 sizes it to the cores."""
    learners: int = Field(default=0, ge=0, le=64)
    """Learner processes, each with its own pool; 0 sizes it to the cores."""
    snapshot_samples: PositiveInt = 2_000_000
    """Samples between snapshots: a checkpoint, a model file and a new past opponent."""
    patience_seconds: float = Field(default=10, ge=2, le=3600)
    """A role or host that is silent for this long is taken for lost; a busy role, 60 times that."""
    eval_against: str = "bot:normal"
    """The player that each snapshot is scored against. These games are never trained on."""
    eval_games: int = Field(default=64, ge=0, le=10_000, multiple_of=2)
    """Games per snapshot for that score; 0 turns it off."""

    @field_validator("lag", mode="before")
    @classmethod
    def _are_counts(cls, lag: object) -> object:
        listed = lag if isinstance(lag, list | tuple) else [lag]
        if not (listed and all(type(count) is int and count >= 0 for count in listed)):
            raise ValueError("must be a number of updates, or a list of them")
        return lag

    @property
    def last_sample(self) -> int:
        return min(self.pause_at or self.samples, self.samples)

    @property
    def lags(self) -> tuple[int, ...]:
        return (self.lag,) if isinstance(self.lag, int) else self.lag


class GameConfig(Table):
    hero: Heroes = "mage"
    """A hero's name, a hero's `.toml` file or `all`, or a list of these. Repeats add weight."""
    enemy_hero: Heroes = ""
    """The other side's, named likewise; empty means the same as `game.hero`."""
    map: str = ""
    """A map's `.toml` file; empty means the bundled lane."""
    reaction_delay: int = Field(default=1, ge=0, le=1)
    """Decisions between choosing an action and its effect."""
    actions_per_minute: int = Field(default=0, ge=0, le=10_000)
    """The most changes of order in any minute; 0 means no cap."""
    random_starts: Share = 0.5
    """The share of training games that start from random positions."""

    @field_validator("hero", "enemy_hero", mode="before")
    @classmethod
    def _are_names(cls, names: object) -> object:
        listed = names if isinstance(names, list | tuple) else [names]
        if not (listed and all(isinstance(name, str) for name in listed)):
            raise ValueError("must be a name or a list of names")
        return names

    @field_validator("actions_per_minute")
    @classmethod
    def _is_playable(cls, cap: int) -> int:
        if 0 < cap < MIN_ACTIONS_PER_MINUTE:
            raise ValueError(f"must be at least {MIN_ACTIONS_PER_MINUTE}, or 0 for no cap")
        return cap

    def with_files(self, move: Callable[[str], str]) -> Self:
        """A copy in which each hero or map file's path is replaced by `move(path)`."""

        def moved(names: Heroes) -> Heroes:
            if isinstance(names, tuple):
                return tuple(str(moved(name)) for name in names)
            return move(names) if is_hero_file(names) else names

        changes = {key: moved(getattr(self, key)) for key in ("hero", "enemy_hero")}
        return self.model_copy(update=changes | {"map": self.map and move(self.map)})


class RewardWeights(Table):
    """Each side gets its own weighted terms minus the enemy's."""

    model_config = ConfigDict(use_attribute_docstrings=True)  # for the reference

    health: float = 2.0
    """Per whole health bar gained."""
    tower_health: float = 10.0
    """Per whole health bar of the tower or the crystal."""
    gold: float = 0.008
    """Per gold earned."""
    mana: float = 0.8
    """Per whole mana bar gained."""
    death: float = -1.0
    """Per death."""
    kill: float = -0.5
    """Per kill, on top of its gold and experience."""
    experience: float = 0.008
    """Per point of experience."""
    last_hit: float = 0.5
    """Per minion that the hero finishes."""
    win: float = 2.0
    """For destroying the crystal. The paper has no such term."""


class RewardConfig(RewardWeights):
    function: str = ""
    """Your own reward, as `module:name` or `file.py:name`."""


class ActorConfig(Table):
    games: int = Field(default=512, gt=0, le=65_536)
    """Games that an AI server plays at once; several may each play fewer."""
    temperature: float = Field(default=1.0, ge=0.01, le=100)
    """Of the Boltzmann distribution that actions are drawn from."""
    past_opponents: Share = 0.2
    """The share of games against an opponent; the rest are against the latest model."""
    past_models: PositiveInt = 16
    """How many of the newest snapshots are opponents."""
    opponents: Players = ()
    """Players to meet in place of those snapshots."""
    matchmaking: Literal["even", "pfsp", "main", "climb"] = "even"
    """How opponents are drawn. `pfsp` prefers those that it loses to; the rest are a league's."""
    opponents_at_once: int = Field(default=1, gt=0, le=64)
    """Roughly, in each AI server. Each costs an inference call per step."""
    rollout_steps: int = Field(default=32, gt=0, le=16_384)
    """The longest rollout; a multiple of `network.sequence_steps`."""
    step_limit: NonNegativeInt = 0
    """Cut training games after this many decisions; 0 means play to the end."""
    short_games_samples: NonNegativeInt = 4_000_000
    """Until this many samples, cut games at random: at first after 200 decisions on average."""
    message_samples: int = Field(default=2048, gt=0, le=65_536)
    """Samples that an AI server gathers before it ships them."""


class DispatchConfig(Table):
    queue_messages: PositiveInt = 1
    """With this many messages waiting for a pool, AI servers are held back."""


class PoolConfig(Table):
    backlog: float = Field(default=1.5, ge=1, le=1000)
    """A pool takes no more samples while it holds this many batches still to be used."""
    max_reuse: PositiveInt = 1
    """Updates that one sample may enter."""
    max_staleness: NonNegativeInt = 64
    """Drop a rollout when the model that began it is more than this many updates old."""
    order: Literal["oldest", "newest"] = "oldest"
    """Which generation time goes first, among rollouts that were used equally often."""


class NetworkConfig(Table):
    unit_hidden: tuple[PositiveInt, ...] = ()
    """Hidden layers of each unit type's MLP."""
    unit_width: PositiveInt = 16
    """A unit's representation, max-pooled over its type."""
    key_width: PositiveInt = 8
    """A unit's attention key."""
    vector_layers: tuple[PositiveInt, ...] = Field(default=(32,), min_length=1)
    """The game state's MLP. Its last width is also the representation of a hero."""
    image_channels: tuple[PositiveInt, ...] = Field(default=(4,), min_length=1)
    """The image's 3x3 convolutions. The first has stride 3."""
    lstm_width: int = Field(default=128, gt=0, le=4096)
    """The LSTM, and the layer before it."""
    sequence_steps: int = Field(default=16, gt=0, le=1024)
    """Steps that gradients flow back through the LSTM."""
    masks: bool = True
    """Without them the network may choose what is illegal, which the game turns into a wait."""
    target_attention: bool = True
    """Without it, a target's logit comes from the LSTM's output alone, like any other label's."""
    lstm: bool = True
    """Without it, a dense layer takes its place, and nothing is remembered."""
    transformer_layers: int = Field(default=0, ge=0, le=16)
    """Of a transformer over all units, before they are pooled."""
    transformer_width: int = Field(default=16, gt=0, le=1024, multiple_of=2)
    """A unit's token, over the two heads of attention."""
    autoregressive: bool = False
    """Each head also sees what the heads before it chose."""
    central_critic: bool = False
    """In training, the value also sees what the enemy sees. Model files do not hold this part."""
    factory: str = ""
    """Your own network, as `module:name` or `file.py:name`."""


class LearnerConfig(Table):
    batch_samples: int = Field(default=4096, gt=0, le=2**22)
    """Steps per update, over all learners together."""
    optimiser: Literal["muon", "adam"] = "muon"
    """`muon` takes the hidden matrices, and leaves the rest to Adam."""
    muon_weight_decay: Share = 0.03
    """Keeps those matrices from growing until their units saturate."""
    learning_rate: NonNegativeFloat = 6e-3
    """The step size at the start."""
    final_share: Share = 0.05
    """The step size falls linearly to this share at `run.samples`; the entropy bonus, squared."""
    discount: Share = 0.995
    """Gamma, per decision."""
    gae_lambda: Share = 0.85
    """GAE's lambda."""
    vtrace: bool = False
    """Correct the value's targets and the advantages for the samples' age."""
    self_imitation: NonNegativeFloat = 0
    """The weight of the upgoing advantage (UPGO), which is added to the usual one."""
    teachers: Players = ()
    """Models to stay near. Each hero has the first that was trained with it."""
    distillation: NonNegativeFloat = 0.1
    """The weight of the teachers' loss. It falls like the entropy bonus."""
    clip: float = Field(default=0.2, gt=0, lt=1)
    """PPO's epsilon."""
    dual_clip: float | Literal[False] = 3.0
    """The floor c, above 1; false is plain PPO."""
    value_weight: NonNegativeFloat = 0.04
    """Of the squared error of the value, divided by the advantages' standard deviation."""
    entropy_weight: NonNegativeFloat = 0.03
    """Of the entropy bonus, summed over the heads in use."""
    max_gradient_norm: float | Literal[False] = 1.0
    """Longer gradients are scaled down to this; false leaves them."""
    stop_kl: NonNegativeFloat = 0
    """Samples are not reused after an update whose KL from the actor exceeds this; 0 is off."""
    publish_updates: PositiveInt = 8
    """Updates between models sent to the AI servers."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """`auto` takes a GPU when there is one. Learners share GPUs if there are too few."""
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    """`auto` learns in bf16 where the hardware has it. All but `fp32` play in int8."""
    allreduce: Literal["torch", "horovod"] = "torch"
    """What sums several learners' gradients: `torch.distributed`, or Horovod."""
    threads: PositiveInt = 1
    """torch's CPU threads in each learner. One more takes up idle time on other cores."""

    @field_validator("dual_clip", mode="before")
    @classmethod
    def _floor_above_one(cls, floor: object) -> object:
        if floor is not False and not (isinstance(floor, int | float) and 1 < floor < inf):
            raise ValueError("must be above 1, or false for plain PPO")
        return floor

    @field_validator("max_gradient_norm", mode="before")
    @classmethod
    def _norm_above_zero(cls, norm: object) -> object:
        if norm is not False and not (type(norm) in (int, float) and 0 < cast(float, norm) < inf):
            raise ValueError("must be above 0, or false for no limit")
        return norm


class LeagueConfig(Table):
    main_agents: int = Field(default=1, gt=0, le=64)
    """Members that play themselves and the whole league, and are never reset."""
    main_exploiters: int = Field(default=1, ge=0, le=64)
    """Members that play a main agent alone."""
    league_exploiters: int = Field(default=1, ge=0, le=64)
    """Members that play the whole league."""
    main_share: float = Field(default=0.7, gt=0, lt=1)
    """Of `run.samples`, for the main agents together. The exploiters share the rest."""
    turn_samples: NonNegativeInt = 0
    """A member trains for this long at a time; 0 means a thirtieth of `run.samples`."""
    exploiter_turns: PositiveInt = 2
    """After so many, an exploiter is frozen even if it does not win 70%."""
    opponents_at_once: int = Field(default=8, gt=0, le=64)
    """The members' `actor.opponents_at_once`."""
    games: int = Field(default=40, gt=0, le=10_000, multiple_of=2)
    """Between each two frozen players, for their ratings and the Nash mixture."""
    rewards: dict[str, dict[str, StrictFloat]] = Field(default={})
    """A member's own weights, as in `league.rewards.main-exploiter-1.kill = 1`."""

    @property
    def members(self) -> dict[str, str]:
        """Each one's name and role."""
        counts = {
            "main": self.main_agents,
            "main-exploiter": self.main_exploiters,
            "league-exploiter": self.league_exploiters,
        }
        return {f"{role}-{n + 1}": role for role, count in counts.items() for n in range(count)}

    @field_validator("rewards")
    @classmethod
    def _are_weights(cls, rewards: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        for weights in rewards.values():
            if unknown := weights.keys() - RewardWeights.model_fields.keys():
                terms = ", ".join(RewardWeights.model_fields)
                raise ValueError(f"there is no term {min(unknown)!r}; choose from {terms}")
        return rewards


def is_hero_file(name: str) -> bool:
    return name.lower().endswith(".toml")
