from pathlib import Path

from setuptools import find_packages, setup

PACKAGES = [
    "ai_server",
    "dispatch",
    "game_env",
    "memory_pool",
    "moba_app",
    "moba_core",
    "rl_learner",
]

setup(
    name="moba",
    version="0.1.0.dev0",
    description="Self-play reinforcement learning for a 1v1 MOBA, with dual-clip PPO",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.14",
    packages=find_packages(include=[*PACKAGES, *(f"{name}.*" for name in PACKAGES)]),
    package_data={
        "game_env.moba": ["data/*.toml", "data/heroes/*.toml", "bots/*.toml"],
        "moba_app.launch": ["cluster.toml"],
        "moba_app.studies.experiment": ["report.html", "bundled/*.toml"],
        "moba_app.web": ["page/*.*", "page/*/*.js"],
        "moba_core": ["presets/*.toml", "trained/*.onnx"],
        "moba_core.transport": ["*.pyi"],
    },
    install_requires=[
        "aiohttp>=3.14,<4",
        "gymnasium>=1.4,<2",
        "jinja2>=3.1,<4",
        "joblib>=1.6,<2",
        "lz4>=4.4.5,<5",
        "matplotlib>=3.11,<4",
        "numba>=0.68,<1",
        "numpy>=2.5,<3",
        "onnx>=1.24,<2",
        "onnxruntime>=1.32,<2",
        "onnxscript>=0.7,<1",
        "pettingzoo>=1.28,<2",
        "pillow>=13,<14",
        "protobuf>=7.35.1,<8",
        "psutil>=7.2,<8",
        "pydantic>=2.14,<3",
        "pyzmq>=27,<28",
        "rich>=15,<16",
        "scipy>=1.18,<2",
        "tensorboard>=2.22,<3",
        "tomli-w>=1,<2",
        "torch>=2.16,<2.17",
        "typer>=0.37,<1",
    ],
    extras_require={
        "dev": [
            "grpcio-tools",
            "hypothesis",
            "import-linter",
            "mypy",
            "playwright",
            "pytest",
            "pytest-xdist",
            "ruff",
            "sb3-contrib",
            "setuptools>=77",
            "types-protobuf",
        ]
    },
    entry_points={"console_scripts": ["moba = moba_app.cli.main:main"]},
)
