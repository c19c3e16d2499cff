// `exit` may be called while a kernel runs or compiles, and the host's own destructors may still use OpenCL. So no
// static object of Weft's or of LLVM's may be destroyed. The linker sends their registrations here.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
