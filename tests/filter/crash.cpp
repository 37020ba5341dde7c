// The source behind tools/backtrace.txt and tools/gdb.txt: see record.sh.
#include <execinfo.h>

namespace ns {
template <class T> struct Solver {
  void step(const T &) {
    void *frames[3];
    backtrace_symbols_fd(frames, backtrace(frames, 3), 1);
  }
};
void run(int) { Solver<double>().step(1); }
}

int main() { ns::run(1); }
