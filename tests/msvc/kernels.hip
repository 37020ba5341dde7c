// Kernels whose device name follows from their name on a Windows host.

#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, decltype(sizeof 0), struct Stream*);

struct Cell { int value; };
namespace grid { class Mesh; union Bits { int i; }; enum class Axis { X }; }
namespace std { struct byte; }
using Floats = float __attribute__((ext_vector_type(3)));

__global__ void none() {}
__global__ void builtins(bool, char, signed char, unsigned short, long, unsigned long, long long,
                         decltype(sizeof 0), double, wchar_t, char16_t, decltype(nullptr)) {}
__global__ void top_level(int* const, int*, const Cell, Cell, float* __restrict__, int[4]) {}
__global__ void inner(const char* const*, volatile int*, int* __restrict__*, void* const volatile*) {}
__global__ void arrays(int (*)[3], const float (*)[2][40], Cell* const (*)[5], int (*)[]) {}
__global__ void references(Cell&, const Cell&, int&&) {}
__global__ void functions(int (*)(Cell), void (*)() noexcept, const Cell (*)(int, ...), int(Cell)) {}
__global__ void members(int Cell::*, const int Cell::*, void (Cell::*)() const&, void (Cell::*)(),
                        void (*)(), Cell*) {}
__global__ void extensions(_Float16, __bf16, _Complex float, Floats, Floats*, __int128) {}
__global__ void widths(_BitInt(13), unsigned _BitInt(70), _BitInt(13)*, _Atomic(int)*,
                       const _Atomic(int)*) {}
#define SPACE(n) __attribute__((address_space(n)))
__global__ void spaces(SPACE(1) int*, SPACE(3) const float*, SPACE(1) const Cell*, SPACE(1) Cell*,
                       SPACE(1) int* SPACE(4)*, SPACE(3) const float*, Cell*) {}
__global__ void standard(std::byte*, const std::byte*) {}
namespace grid {
__global__ void grid(Mesh*, Bits, Axis, const Mesh*) {}
namespace { __global__ void hidden(struct Local*, Mesh*) {} }
struct Solver { static __global__ void relax(Solver*, Bits) {} };
struct A; struct B; struct C; struct D; struct E; struct F; struct G; struct H; struct I;
namespace wide { __global__ void wide(A*, B*, C*, D*, E*, F*, G*, H*, I*, I&, H&) {} }
}
const void* keep[] = {(const void*)grid::hidden, (const void*)grid::Solver::relax};
