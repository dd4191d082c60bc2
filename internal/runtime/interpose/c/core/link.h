// The connection to the helper process. wire.go has the same layouts.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/uio.h>

enum message {
    // To the helper.
    CODE = 1,
    CODE_UNLOADED,
    ORIGIN,
    SITE,
    REPORT,
    CHECKED,
    PASSED,
    EXITING,
    // From it.
    ARM,
    ORDER,
};

// tell sends the parts as one message, and connects first if need be. Any thread may call it.
// It returns false, now and ever after, if the helper has gone or takes nothing in.
bool tell(enum message kind, const struct iovec *parts, int count);

#define PART(value) {(void *)&(value), sizeof(value)}
// A text is sent with its zero byte.
#define TEXT_PART(text) {(void *)(text), strlen(text) + 1}

// The link's own thread calls these, which are in site.c. receive takes over the message, which has a zero byte after it.
void receive(enum message kind, char *message);
void lose_helper(void);
