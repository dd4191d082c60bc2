// The interposer's place in the process: its settings, and the libraries behind it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))

extern struct settings {
    bool enabled, log, graphs;
    // These come from coarsen run. With patient set, a launch waits for its variant. With check set, a variant is
    // compared with its original first. Without measure, no launch is timed.
    bool patient, check, measure;
    char server[100];
} settings;

// is_enabled reads the settings if that has not been done.
bool is_enabled(void);

// REAL is the function of that name which the program would call without the interposer. It is looked up on first use.
#define REAL(name) \
    ({ \
        static void *_Atomic found; \
        void *function = found; \
        (__typeof__(&name))(function ? function : (found = find_real(#name))); \
    })

// find_real ends the process, as the dynamic linker would, if no library defines the function.
void *find_real(const char *name);

// real_dlsym is the C library's. The interposer's own dlsym hands out wrappers.
void *real_dlsym(void *library, const char *name);

// library_at copies the path of the loaded object that holds an address, and reports whether one does. The program's own is "".
bool library_at(const void *address, char *path, size_t size);

// Each front has one of these, which dlsym calls with what it found in a library that the program named.
// It returns a wrapper for that function, or NULL.
void *wrap_driver(const char *name, void *function);
void *wrap_compiler(const char *name, void *function);

// now is a steady clock, in nanoseconds.
uint64_t now(void);
#define MICROSECOND UINT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

// start_thread starts a detached thread that takes none of the program's signals.
bool start_thread(void *(*run)(void *), void *argument);

// OWN is for a variable of each thread. A preloaded library can reach those without a call.
#define OWN _Thread_local __attribute__((tls_model("initial-exec")))

// INSIDE marks the rest of a scope as the interposer's work. A signal handler that calls exit from there may have
// interrupted the holder of a lock.
#define INSIDE __attribute__((cleanup(leave))) const int inside = ++depth_inside
extern OWN int depth_inside;
static inline void leave(const int *depth) { depth_inside = *depth - 1; }

// at_exit is atexit. Called once the driver is in use, it has the function run before the driver shuts down.
void at_exit(void (*finish)(void));

// may_finish reports whether such a function may take locks and call the driver. In a forked child it may not.
bool may_finish(void);
