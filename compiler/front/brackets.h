/* Checks that brackets pair up, in kernels and host code alike. */
#ifndef BRCC_FRONT_BRACKETS_H
#define BRCC_FRONT_BRACKETS_H

#include "base/diag.h"
#include "front/token.h"

/* Reports each unclosed bracket at its opener, and returns the tokens with the brackets mended so
   that one slip gives one error. Returns no tokens when braces are beyond mending. */
Tokens balance_brackets(Diagnostics *diag, Tokens tokens);

#endif
