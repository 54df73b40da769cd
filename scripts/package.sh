#!/usr/bin/env bash
# Makes the .deb packages of a release, with code for every supported GPU. Arguments go to CMake.
set -euo pipefail
readonly own_build_folder=build-release
# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

expect_cmake_options "$@"
install_missing dpkg-dev file
configure -DMANDELZOOM_CUDA=ON -DMANDELZOOM_ALL_GPUS=ON -DMANDELZOOM_TESTS=OFF "$@"
build package
say "the packages are in $PWD/$build_folder"
