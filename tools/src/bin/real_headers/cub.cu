// Calls each device-wide algorithm of CUB, so that the compiler instantiates their kernels.
#include <cub/cub.cuh>

struct IsOdd {
    template <class T> __host__ __device__ bool operator()(T value) const { return int(value) & 1; }
};

struct Less {
    template <class T> __host__ __device__ bool operator()(T a, T b) const { return a < b; }
};

template <class T> void algorithms(void* work, size_t& bytes, T* in, T* out, int* keys, int* counts) {
    using namespace cub;
    DeviceAdjacentDifference::SubtractLeftCopy(work, bytes, in, out, 1);
    DeviceAdjacentDifference::SubtractRight(work, bytes, in, 1);
    DeviceHistogram::HistogramEven(work, bytes, in, counts, 2, T(0), T(1), 1);
    DeviceHistogram::HistogramRange(work, bytes, in, counts, 2, in, 1);
    DeviceMergeSort::SortPairs(work, bytes, in, keys, 1, Less());
    DevicePartition::If(work, bytes, in, out, counts, 1, IsOdd());
    DevicePartition::If(work, bytes, in, out, out, out, counts, 1, IsOdd(), IsOdd());
    DeviceRadixSort::SortKeys(work, bytes, in, out, 1);
    DeviceRadixSort::SortPairsDescending(work, bytes, in, out, keys, keys, 1);
    DeviceReduce::Sum(work, bytes, in, out, 1);
    DeviceReduce::ArgMin(work, bytes, in, static_cast<KeyValuePair<int, T>*>(work), 1);
    DeviceReduce::ReduceByKey(work, bytes, keys, keys, in, out, counts, Sum(), 1);
    DeviceRunLengthEncode::Encode(work, bytes, in, out, counts, counts, 1);
    DeviceRunLengthEncode::NonTrivialRuns(work, bytes, in, counts, counts, counts, 1);
    DeviceScan::ExclusiveSum(work, bytes, in, out, 1);
    DeviceScan::InclusiveSumByKey(work, bytes, keys, in, out, 1);
    DeviceSegmentedRadixSort::SortKeys(work, bytes, in, out, 1, 1, counts, counts);
    DeviceSegmentedReduce::Max(work, bytes, in, out, 1, counts, counts);
    DeviceSegmentedSort::SortKeys(work, bytes, in, out, 1, 1, counts, counts);
    DeviceSelect::Unique(work, bytes, in, out, counts, 1);
    DeviceSelect::UniqueByKey(work, bytes, keys, in, keys, out, counts, 1);
    DeviceSpmv::CsrMV(work, bytes, in, counts, counts, in, out, 1, 1, 1);
}

template void algorithms(void*, size_t&, float*, float*, int*, int*);
template void algorithms(void*, size_t&, long*, long*, int*, int*);
