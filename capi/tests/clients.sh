#!/bin/sh
# Installs the library, and builds clients outside the checkout in each way that docs/c.md gives.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$root/capi/tests/client" .
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}"

"$root/capi/install.sh" installed -DKMANGLE_CARGO_PROFILE=dev
mv installed prefix
lib=$work/prefix/lib

echo "== The shared library has a soname, and exports what the header declares and no more"
readelf --dynamic "$lib/libkmangle_c.so" | grep -F 'soname: [libkmangle_c.so.0]'
cc -E -P prefix/include/kmangle.h | grep -o 'kmangle_[a-z_]*(' | tr -d '(' | sort >declared
nm --dynamic --defined-only --format=just-symbols "$lib/libkmangle_c.so" | sort | diff declared -

echo "== pkg-config"
export PKG_CONFIG_PATH="$lib/pkgconfig"
# shellcheck disable=SC2046 # The flags are to be split.
{
    cc -o shared client/client.c $(pkg-config --cflags --libs kmangle)
    cc -o static client/client.c -static $(pkg-config --static --cflags --libs kmangle) 2>static.log ||
        { cat static.log && false; }
}
LD_LIBRARY_PATH=$lib ./shared
./static

client() {
    cmake -S client -B "$@"
    cmake --build "$1"
    "$1/c-static"
    "$1/cpp-shared"
    readelf --dynamic "$1/cpp-shared" | grep -F '[libkmangle_c.so.0]'
}

echo "== find_package"
client found -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_CXX_FLAGS=-fsanitize=address,undefined

echo "== The programs of the guide print what it says"
cmake -S "$root/examples/cmake" -B guide -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build guide
{
    guide/names '?__device_stub__scale@@YAXPEAM@Z'
    guide/crash 2>&1 || true
} >printed
sed -n '/^\$ target\/examples\//{n;p;}' "$root/docs/guide.md" | diff - printed

echo "== The static library adds nothing to what a client exports"
if nm --dynamic --defined-only guide/crash | grep -E ' (kmangle_|_R|rust_|_ZN4core)'; then exit 1; fi

echo "== FetchContent"
client fetched -G Ninja -DKMANGLE_SOURCE="$root" -DKMANGLE_CARGO_PROFILE=dev \
    -DKMANGLE_CARGO_TARGET_DIR="$CARGO_TARGET_DIR"
