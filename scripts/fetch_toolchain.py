"""Installs from conda-forge what the wheel is built with, and gathers the licences of what goes into it.

Usage: fetch_toolchain.py BUILD_FOLDER
"""

import asyncio
import json
import shutil
import sys
from pathlib import Path

from rattler import Platform, VirtualPackage, install, solve

PLATFORM = Platform.current()
SHIPPED = ["clangdev=22", "llvmdev=22", "lld=22", "llvm-openmp=22", "zlib", "zstd"]
SHIPPED += ["cli11", "fmt", "libboost-headers", "nlohmann_json", "xxhash"]
PREFIXES = {
    "toolchain": [*SHIPPED, "clangxx=22", "patchelf", f"sysroot_{PLATFORM}=2.28", f"libstdcxx-devel_{PLATFORM}=13",
                  f"libgcc-devel_{PLATFORM}=13"],
    "cccl": ["cccl=3.0.1"],
}


async def create(prefix: Path, packages: list[str]) -> None:
    print(f"cuweft: installing {' '.join(packages)} from conda-forge", file=sys.stderr)
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


def gather_licences(build: Path, folder: Path) -> None:
    names = {package.partition("=")[0] for package in [*SHIPPED, "cccl"]}
    for file in build.glob("*/conda-meta/*.json"):
        record = json.loads(file.read_text())
        if record["name"] in names:
            shutil.copytree(Path(record["extracted_package_dir"], "info/licenses"), folder / record["name"])
    shutil.copytree(build / "toolchain/share/licenses/libstdc++", folder / "libstdc++")


def main(build: Path) -> None:
    if (build / "licences").exists():
        return
    for name, packages in PREFIXES.items():
        asyncio.run(create(build / name, packages))
    # It came with LLVM's libxml2, and would hide the C library's.
    (build / "toolchain/include/iconv.h").unlink(missing_ok=True)
    shutil.rmtree(build / "licences.new", ignore_errors=True)
    gather_licences(build, build / "licences.new")
    (build / "licences.new").rename(build / "licences")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
