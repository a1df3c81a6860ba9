"""Playing one player against another."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.setup import Names, Setup
from moba_app.arena.entrants import Entrant, choose_heroes, choose_map, find_entrant
from moba_app.arena.recording import Recorder
from moba_app.arena.score import Score, results_of, summarise
from moba_core.errors import UserError
from moba_core.rollout import opaque

MAX_GAMES = 1_000_000
GAMES_AT_ONCE = 512


def evaluate(
    a: str | Path,
    b: str | Path,
    games: int = 200,
    seed: int = 0,
    on_finished: Callable[[int], object] = lambda _: None,
    *,
    heroes: str | Sequence[Names] | None = None,
    map: str | Path | None = None,
    record: str | Path | None = None,
    apm: int | None = None,
) -> Score:
    """Play pairs of side-swapped games from standard starts.

    `heroes` is a's and b's, as a pair or as "A,B", or one name for both. `record` is a folder to
    save replays in. `apm` caps both players' actions per minute, in place of their own caps.
    `on_finished` is told how many more games have ended.
    """
    check_match(games, seed)
    pair = (find_entrant(a).capped(apm), find_entrant(b).capped(apm))
    names: list[Names | None] = [None]
    if heroes is not None:
        names = [*([n.strip() for n in heroes.split(",")] if isinstance(heroes, str) else heroes)]
    if len(names) not in (1, 2):
        raise UserError(f"heroes: give one for both players, or one for each, not {len(names)}")
    own, other = choose_heroes(pair[0], pair, names[0]), choose_heroes(pair[1], pair, names[-1])
    setup = Setup.of(own, other, choose_map(pair, map))
    recorder = None if record is None else Recorder(Path(record).expanduser())
    return play_match(pair, setup, games, seed, on_finished, recorder)


def check_match(games: int, seed: int) -> None:
    if games % 2 or not 0 < games <= MAX_GAMES:
        raise UserError(f"games are played in pairs: give an even number from 2 to {MAX_GAMES:,}")
    if seed < 0:
        raise UserError("the seed must not be negative")


def play_match(
    pair: tuple[Entrant, Entrant],
    setup: Setup,
    games: int,
    seed: int,
    on_finished: Callable[[int], object] = lambda _: None,
    recorder: Recorder | None = None,
) -> Score:
    """The first entrant plays `setup.heroes`. Pairs of games take the match-ups in turn.

    A pair shares its game seed, and the players draw their own randomness anew in each game.
    """
    rng = np.random.default_rng(seed)
    # Shuffled, so that a last, partial round favours no hero.
    heroes = np.resize(rng.permutation(setup.match_ups), (games // 2, 2)).repeat(2, axis=0)
    results = [
        _play(pair, setup, heroes[done : done + GAMES_AT_ONCE], rng, on_finished, recorder)
        for done in range(0, games, GAMES_AT_ONCE)
    ]
    names = [hero.name for hero in setup.heroes], [hero.name for hero in setup.enemies]
    return summarise(np.concatenate(results), names)


def play_both_ways(
    pair: tuple[Entrant, Entrant], setup: Setup, games: int, seed: int
) -> tuple[int, int, int]:
    """The first's wins, draws and losses. If the sides' heroes differ, they play both ways."""
    there = play_match(pair, setup, games, seed)
    if setup.heroes == setup.enemies:
        return there.wins, there.draws, there.losses
    back = play_match(pair[::-1], setup, games, seed)
    return there.wins + back.losses, there.draws + back.draws, there.losses + back.wins


def _play(
    pair: tuple[Entrant, Entrant],
    setup: Setup,
    heroes: np.ndarray,
    rng: np.random.Generator,
    on_finished: Callable[[int], object],
    recorder: Recorder | None,
) -> np.ndarray:
    """RESULT [game, player], for `heroes` [game, player]."""
    count = len(heroes)
    every = np.arange(count)
    seats = (every[:, None] + (0, 1)) % 2  # each player's side, and each side's player
    delays, caps = np.array([(e.delay, e.actions_per_minute) for e in pair]).T[:, seats]
    games = MobaGames(count, setup, delays=delays, action_caps=caps)
    seeds = rng.integers(2**63, size=count // 2).repeat(2)
    games.reset(every, seeds, heroes[every[:, None], seats])
    own_seeds = rng.integers(2**63, size=(2, count))
    players = [
        entrant.seat(games.rules, heroes[:, n], own_seeds[n]) for n, entrant in enumerate(pair)
    ]
    actions, history = np.zeros((count, 2, len(games.spec.heads)), np.int8), []
    while len(playing := np.flatnonzero(~games.finished)):
        for player, seat in zip(players, seats[playing].T, strict=True):
            frames = opaque(games.frames)[playing, seat].view(games.frames.dtype)
            actions[playing, seat] = player.act(frames, playing)
        games.step(actions)
        if recorder:
            history.append(actions.copy())
        elif ended := int(games.finished[playing].sum()):
            on_finished(ended)
    if recorder:
        recorder.save(games, seeds, np.stack(history, axis=1), pair, seats, own_seeds, on_finished)
    return results_of(games)[every[:, None], seats]
