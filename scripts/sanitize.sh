#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, in a build for the CPU alone.
# Arguments go to CMake.
set -euo pipefail
readonly own_build_folder=build-sanitize
# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

expect_cmake_options "$@"
configure -DMANDELZOOM_CUDA=OFF -DMANDELZOOM_SANITIZE=address,undefined "$@"
build all
# x265 leaks a copy of its parameters for each encoder that it opens.
echo leak:libx265.so >"$build_folder/foreign_leaks.txt"
export LSAN_OPTIONS="suppressions='$PWD/$build_folder/foreign_leaks.txt':print_suppressions=0"
run_tests
