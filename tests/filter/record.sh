#!/bin/sh
# Records tools/*.txt, the real output that the filter's snapshots are taken of.
# Needs clang-22, lld-22, llvm-22, binutils, g++ and gdb.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
out=$here/tools
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp "$here/kernels.cu" "$here/crash.cpp" "$work"
cd "$work"

compile() { clang-22 -nogpuinc -nogpulib -O1 -fgpu-rdc -cuid=abc -fno-ident "$@" kernels.cu; }
hip() { compile -x hip --offload-arch=gfx906 "$@"; }
windows=--target=x86_64-pc-windows-msvc
hip --cuda-host-only -ffunction-sections -fPIC -c -o host.o
hip --cuda-host-only $windows -c -o host.obj
hip --cuda-device-only --no-gpu-bundle-output -c -emit-llvm -o device.bc
llc-22 -filetype=obj -o device.o device.bc

nm host.o > "$out/nm.txt"
llvm-nm-22 device.o > "$out/nm-amdgpu.txt"
llvm-nm-22 host.obj > "$out/nm-coff.txt"
objdump -dr --no-show-raw-insn -j .text._Z6launchPfPi host.o | grep _ > "$out/objdump.txt"
llvm-objdump-22 -dr --no-show-raw-insn host.obj | grep '?' > "$out/objdump-coff.txt"
readelf -sW host.o > "$out/readelf.txt"
readelf -s host.o > "$out/readelf-narrow.txt"
LC_ALL=C ld -shared --no-undefined --no-demangle host.o 2>&1 | grep _Z > "$out/ld.txt"
ld.lld-22 -shared --no-undefined --no-demangle --color-diagnostics host.o 2> "$out/lld.txt" || true
lld-link-22 /dll /noentry /demangle:no host.obj 2> "$out/lld-link.txt" || true
hip --cuda-host-only $windows -S -emit-llvm -o - | grep -E '^(@|\$|def|decl)' > "$out/ir-msvc.txt"
compile -x cuda --offload-arch=sm_70 --cuda-feature=+ptx70 --cuda-device-only -S -o "$out/ptx.txt"

g++ -rdynamic -no-pie -o crash crash.cpp
./crash > "$out/backtrace.txt"
gdb -batch -ex 'set print demangle off' -ex 'break backtrace' -ex 'set breakpoint pending on' \
    -ex run -ex bt ./crash 2>&1 | grep '^#[1-9]' > "$out/gdb.txt"
