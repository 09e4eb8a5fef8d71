/* Rids tokens of what neither the outline nor the grammar should have to know: attributes, GNU
   C's spellings, digit separators and the gaps between adjacent strings. */
#ifndef BRCC_FRONT_TIDY_H
#define BRCC_FRONT_TIDY_H

#include "front/token.h"

/* Brackets must be balanced. */
Tokens tidy_tokens(Arena *arena, Tokens tokens);

#endif
