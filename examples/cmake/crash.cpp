// Crashes, and prints the C++ functions on the stack from its signal handler.
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <kmangle.h>
#include <unistd.h>

static void *frames[64];
static char text[64 * 1024], memory[64 * 1024];

static void print(const char *words) { (void)!write(STDERR_FILENO, words, std::strlen(words)); }

static void on_crash(int) {
    for (int i = 0, count = backtrace(frames, 64); i < count; i++) {
        Dl_info frame;
        if (!dladdr(frames[i], &frame) || !frame.dli_sname)
            continue;
        auto length = kmangle_demangle_in(frame.dli_sname, text, sizeof text, memory, sizeof memory);
        if (length == KMANGLE_NOT_MANGLED)
            continue;
        print("crashed in ");
        print(length < 0 ? frame.dli_sname : text);
        print("\n");
    }
    _exit(1);
}

namespace ns {
template <class T> [[gnu::noinline]] void store(volatile T *place, T value) { *place = value; }
} // namespace ns

int main() {
    // The first call loads the unwinder, which allocates.
    backtrace(frames, 1);
    std::signal(SIGSEGV, on_crash);
    float *volatile nowhere = nullptr;
    ns::store(nowhere, 1.0f);
}
