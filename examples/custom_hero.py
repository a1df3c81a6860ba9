"""Train a hero from your own file. Without this script:

moba train --hero examples/frost_archer.toml --enemy-hero all
"""

from pathlib import Path

from moba_app.arena.match import evaluate
from moba_app.launch.training import train
from moba_core.config import load_config

HERO = Path(__file__).with_name("frost_archer.toml")

if __name__ == "__main__":
    # The bots play any hero from its file, which gives a first idea of its strength.
    score = evaluate("bot:hard", "bot:hard", games=100, heroes=(HERO, "all"))
    print(f"between hard bots it wins {score.win_rate:.0%} against the bundled heroes")

    run = train(load_config("smoke", settings=[f"game.hero={HERO}", "game.enemy_hero=all"]))
    print(f"its model plays {evaluate(run, 'random', games=10).heroes[0]}, in {run}")
