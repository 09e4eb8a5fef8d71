/* Gives preprocessed tokens their places in the files that the user wrote. */
#ifndef BRCC_FRONT_LOCATE_H
#define BRCC_FRONT_LOCATE_H

#include "front/files.h"

/* A token that a macro made spans the use of that macro. Sets Include.entered and
   File.active_lines. */
Tokens locate_tokens(Arena *arena, Files files, const Source *preprocessed);

#endif
