// Calls each device-wide algorithm of rocPRIM, so that the compiler instantiates their kernels.
#include <hip/hip_runtime.h>
#include <rocprim/rocprim.hpp>

struct IsOdd {
    template <class T> __host__ __device__ bool operator()(T value) const { return int(value) & 1; }
};

template <class T> void algorithms(void* work, size_t& bytes, T* in, T* out, int* keys, unsigned* counts) {
    using namespace rocprim;
    const size_t n = 1;
    unsigned* histograms[3] = {};
    unsigned levels[3] = {};
    T bounds[3] = {};
    T* edges[3] = {};
    adjacent_difference(work, bytes, in, out, n);
    lower_bound(work, bytes, in, in, counts, n, n);
    histogram_even(work, bytes, in, n, counts, 2, T(0), T(1));
    histogram_range(work, bytes, in, n, counts, 2, in);
    multi_histogram_even<4, 3>(work, bytes, in, n, histograms, levels, bounds, bounds);
    multi_histogram_range<4, 3>(work, bytes, in, n, histograms, levels, edges);
    merge(work, bytes, in, in, out, n, n);
    merge_sort(work, bytes, in, out, n);
    merge_sort(work, bytes, in, out, keys, keys, n);
    partition(work, bytes, in, out, counts, n, IsOdd());
    radix_sort_keys(work, bytes, in, out, n);
    radix_sort_pairs_desc(work, bytes, in, out, keys, keys, n);
    reduce(work, bytes, in, out, n);
    reduce_by_key(work, bytes, keys, in, n, keys, out, counts);
    run_length_encode(work, bytes, in, n, out, counts, counts);
    inclusive_scan(work, bytes, in, out, n);
    exclusive_scan(work, bytes, in, out, T(0), n);
    inclusive_scan_by_key(work, bytes, keys, in, out, n);
    segmented_radix_sort_keys(work, bytes, in, out, n, 1, counts, counts);
    segmented_reduce(work, bytes, in, out, 1, counts, counts);
    segmented_inclusive_scan(work, bytes, in, out, 1, counts, counts);
    select(work, bytes, in, out, counts, n, IsOdd());
    unique(work, bytes, in, out, counts, n);
    transform(in, out, n, identity<T>());
}

template void algorithms(void*, size_t&, float*, float*, int*, unsigned*);
template void algorithms(void*, size_t&, long*, long*, int*, unsigned*);
