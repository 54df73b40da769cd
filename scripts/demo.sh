#!/usr/bin/env bash
# Installs what is missing, builds the program and renders demo.mp4. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

expect_cmake_options "$@"
configure "$@"
build mandelzoom
build/mandelzoom render spiral --seconds 8 --size 1280x720 --overwrite -o demo.mp4
say "the video is $PWD/demo.mp4, and the program is $PWD/build/mandelzoom"
