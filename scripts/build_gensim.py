"""Build a wheel of gensim for this Python, into a folder. It needs a C++ compiler.

    python scripts/build_gensim.py FOLDER

gensim publishes no wheel for Python 3.14, and the C files in its source archive are too old to
compile there. Its wheels hold newer ones, so this puts those into the source and builds that.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

VERSION = "4.4.0"
PUBLISHED_WHEEL = ("--only-binary=gensim", "--python-version=3.13")


def pip(*arguments: str | Path) -> None:
    # Debugging symbols would double the time of compiling.
    variables = {"CFLAGS": "-O2", "CXXFLAGS": "-O2"} | os.environ
    subprocess.run([sys.executable, "-m", "pip", "-q", *arguments], check=True, env=variables)


def build(destination: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, source = Path(name), Path(name, f"gensim-{VERSION}")
        for kind in (("--no-binary=gensim",), PUBLISHED_WHEEL):
            pip("download", "--no-deps", "--dest", folder, *kind, f"gensim=={VERSION}")
        with tarfile.open(f"{source}.tar.gz") as archive:
            archive.extractall(folder)
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(source, [n for n in wheel.namelist() if n.endswith((".c", ".cpp"))])
        pip("wheel", "--no-deps", "--wheel-dir", destination, source)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
