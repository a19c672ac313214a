/* Figures write plain ASCII, such as "omega = 1.88", and the canvas has it typeset. */
#pragma once

#include "base/text.h"

/* Before a user's own text, which is to stay as it is. */
#define AS_TYPED "\x01"

static inline bool typeset_is_spared(const char *text) {
    return *text == *AS_TYPED;
}

/* With Greek letters, dots, indices, powers and true minus signs, in UTF-8. */
phrase typeset(const char *plain);

/* Once typeset, in ems; a little too much rather than too little. */
double typeset_width(const char *plain);

/* Of the name or number that the text starts with, or 0. */
size_t typeset_word_length(const char *text);
