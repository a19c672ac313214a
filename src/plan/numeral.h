/* A number as a spreadsheet writes it, with a decimal point or a decimal comma. */
#pragma once

#include "base/failure.h"

typedef struct {
    double number;
    char mark;      /* '.', ',' or 0 */
    bool may_group; /* the mark could part thousands, as in 1,250 */
} numeral;

bool numeral_read(char *text, numeral *out, failure *why);
