// The interposer's place in the process: its settings, and the libraries behind it.
#define _GNU_SOURCE
#include "process.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "switch.h"

struct settings settings;
OWN int depth_inside;

static void read_settings(void)
{
    const char *server = getenv("COARSEN_SOCKET");
    const struct switches switches = read_switches();
    settings.log = switches.log;
    settings.graphs = read_switch("COARSEN_GRAPHS", false);
    settings.patient = read_switch("COARSEN_RUN_WAITS", false);
    settings.check = read_switch("COARSEN_RUN_CHECKS", false);
    settings.measure = read_switch("COARSEN_RUN_MEASURES", false);
    snprintf(settings.server, sizeof settings.server, "%s", server ? server : "");
    settings.enabled = server && !switches.disabled;
}

// A preloaded library is initialised after those that the program links, whose constructors may already use CUDA.
bool is_enabled(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return settings.enabled;
}

__attribute__((constructor)) static void start(void) { is_enabled(); }

uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

bool start_thread(void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = !pthread_create(&thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

static pid_t finisher;

void at_exit(void (*finish)(void))
{
    finisher = getpid();
    atexit(finish);
}

bool may_finish(void) { return !depth_inside && finisher == getpid(); }

struct search {
    uintptr_t address;
    char *path;
    size_t size;
};

static int holds_address(struct dl_phdr_info *info, size_t size, void *data)
{
    const struct search *search = data;
    (void)size;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD && search->address - (info->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            snprintf(search->path, search->size, "%s", info->dlpi_name);
            return 1;
        }
    }
    return 0;
}

// dladdr would also search the object's symbols, which takes milliseconds in a large library.
bool library_at(const void *address, char *path, size_t size) { return dl_iterate_phdr(holds_address, &(struct search){(uintptr_t)address, path, size}); }

struct nth_library {
    int skip;
    char path[4096];
};

static int copy_path(struct dl_phdr_info *info, size_t size, void *data)
{
    struct nth_library *library = data;
    (void)size;
    if (library->skip-- > 0)
        return 0;
    snprintf(library->path, sizeof library->path, "%s", info->dlpi_name);
    return 1;
}

// defined_by returns a library's function, unless it is the interposer's own. The library then stays loaded.
static void *defined_by(const char *path, int flags, const char *name)
{
    void *library = dlopen(path, RTLD_LAZY | flags);
    if (!library)
        return NULL;
    Dl_info theirs, ours;
    void *function = real_dlsym(library, name);
    if (function && dladdr(function, &theirs) && dladdr(&settings, &ours) && theirs.dli_fbase != ours.dli_fbase)
        return function;
    dlclose(library);
    return NULL;
}

void *find_real(const char *name)
{
    void *function = real_dlsym(RTLD_NEXT, name);
    // A plug-in, such as a Python module, keeps its OpenCL library out of the global scope, and may have renamed it.
    for (int n = 1; !function; n++) {
        struct nth_library library = {.skip = n};
        if (!dl_iterate_phdr(copy_path, &library))
            break;
        function = defined_by(library.path, RTLD_NOLOAD, name);
    }
    if (!function && !(function = defined_by("libOpenCL.so.1", 0, name))) {
        // This is how the dynamic linker ends a program that calls a missing function.
        fprintf(stderr, "coarsen: the program calls %s, which no library defines\n", name);
        _exit(127);
    }
    return function;
}
