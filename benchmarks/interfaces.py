"""Decisions per CPU-second through each Python interface, at 1 and 1,024 games.

python benchmarks/interfaces.py [RUN]    with a run or a model, also times calling it

One decision advances one game, for both heroes. The timed side plays what the hard bot would, all
five heroes take part, and games restart as they end. Gymnasium's figures include its opponent.
"""

import statistics
import sys
import time

import gymnasium
import numpy as np

import game_env
from ai_server import load_agent
from game_env.moba.bots.bot import Bot

SEEDS = range(3)


def batched(count, seed):
    games, rng = game_env.batched_env(count, seed, hero="all"), np.random.default_rng(seed)

    def step(actions):
        if len(over := np.flatnonzero(games.finished)):
            games.reset(over, rng.integers(2**63, size=len(over)))
        games.step(actions)

    return [games], step


def pettingzoo(count, seed):
    envs = [game_env.parallel_env(hero="all") for _ in range(count)]
    for index, env in enumerate(envs):
        env.reset(seed * count + index)

    def step(actions):
        for env, (blue, red) in zip(envs, actions, strict=True):
            env.step({"blue": blue, "red": red}) if env.agents else env.reset()

    return [env.games for env in envs], step


def gym(count, seed):
    envs = [gymnasium.make("Moba1v1-v0", opponent="bot:hard", hero="all") for _ in range(count)]
    for index, env in enumerate(envs):
        env.reset(seed=seed * count + index)

    def step(actions):
        for env, (blue, _) in zip(envs, actions, strict=True):
            if env.step(blue)[2]:
                env.reset()

    return [env.unwrapped.games for env in envs], step


def gym_vector(count, seed, opponent="bot:hard"):
    env = gymnasium.make_vec("Moba1v1-v0", count, opponent=opponent, hero="all")
    env.reset(seed=seed)
    return [env.games], lambda actions: env.step(actions[:, 0])


def measure(interface, count, seed):
    began = time.process_time()
    batches, step = interface(count, seed)
    set_up = time.process_time() - began
    heroes = np.concatenate([games.heroes for games in batches]).ravel()
    agents, seconds = np.arange(2 * count), 0.0
    bots = Bot("hard", batches[0].rules, heroes, agents)
    decisions = 2000 if len(batches) == 1 else 200
    for _ in range(decisions):
        frames = np.concatenate([games.frames.view(np.uint8) for games in batches])
        now = np.concatenate([games.heroes for games in batches]).ravel()
        changed, heroes[:] = np.flatnonzero(now != heroes), now
        bots.reset(changed, changed)
        actions = bots.act(frames.view(batches[0].frames.dtype).ravel(), agents)
        began = time.process_time()
        step(actions.reshape(count, 2, -1))
        seconds += time.process_time() - began
    return count * decisions / seconds, set_up


def decision_milliseconds(path):
    """Of an agent on one game's observations, as in live play: the median and 99th percentile."""
    agent, env, times = load_agent(path, seed=0), gymnasium.make("Moba1v1-v0"), []
    (observation, _), over = env.reset(seed=0), False
    while not over:
        began = time.perf_counter()
        action = agent(observation)
        times.append(time.perf_counter() - began)
        observation, _, over, _, _ = env.step(action)
    return 1e3 * np.percentile(times, [50, 99])


if __name__ == "__main__":
    interfaces = {f.__name__: f for f in (batched, pettingzoo, gym, gym_vector)}
    for path in sys.argv[1:]:
        interfaces["gym_vector, model"] = lambda *size, p=path: gym_vector(*size, load_agent(p))
        print("one decision: {:.2f} ms, and 99% within {:.2f}".format(*decision_milliseconds(path)))
    measure(gym, 1, 0)  # compiles
    for name, interface in interfaces.items():
        for count in (1, 1024):
            rates, set_ups = zip(*(measure(interface, count, seed) for seed in SEEDS), strict=True)
            print(
                f"{name:<18}{count:>5} games {statistics.median(rates):>9,.0f} "
                f"(from {min(rates):,.0f} to {max(rates):,.0f}), set-up {min(set_ups):.3f} s"
            )
