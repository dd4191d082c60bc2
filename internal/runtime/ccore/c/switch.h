/* Reads a switch from the environment, as package onoff does. It needs _GNU_SOURCE. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

#define ON_WORDS "1, on, yes, y, true, t"
#define OFF_WORDS "0, off, no, n, false, f"

static inline bool is_among(const char *words, const char *text, size_t length)
{
    for (; *words; words += strspn(words, ", ")) {
        const size_t own = strcspn(words, ",");
        if (own == length && !strncasecmp(words, text, length)) {
            return true;
        }
        words += own;
    }
    return false;
}

static inline const char *trimmed_variable(const char *variable, size_t *length)
{
    const char *const blanks = " \t\r\n", *text = secure_getenv(variable) ?: "";
    text += strspn(text, blanks);
    for (*length = strlen(text); *length && strchr(blanks, text[*length - 1]);) {
        --*length;
    }
    return text;
}

/* An unset or blank variable is off. A value that is neither on nor off draws a warning, and counts as `safe`. */
static inline bool read_switch(const char *variable, bool safe)
{
    size_t length;
    const char *text = trimmed_variable(variable, &length);
    if (!length || is_among(OFF_WORDS, text, length)) {
        return false;
    }
    if (is_among(ON_WORDS, text, length)) {
        return true;
    }
    log_warning("%s: \"%.*s\" is not a word for on (" ON_WORDS ") or off (" OFF_WORDS "), so it counts as %s",
                variable, (int)length, text, safe ? "on" : "off");
    return safe;
}

/* The switches that every run-time obeys. */
struct switches {
    bool disabled, log, summary;
};

static inline struct switches read_switches(void)
{
    const bool disabled = read_switch("COARSEN_DISABLE", true);
    size_t length;
    const char *log = trimmed_variable("COARSEN_LOG", &length);
    const bool summary = is_among("summary", log, length);
    return (struct switches){disabled, !summary && read_switch("COARSEN_LOG", false), summary};
}
