/* __has_include and __has_embed look beside the file that tests them, but the preprocessor reads a
   copy that has other neighbours. */
#ifndef BRCC_FRONT_PROBES_H
#define BRCC_FRONT_PROBES_H

#include "front/files.h"

/* If the token is a probe of a quoted name in a condition, what the copy must name instead. */
const char *name_to_probe(Arena *arena, const Token *hash, const Token *probe);

/* Where a macro supplies the probe or its name, the preprocessor has to be given the folder. It
   takes just one, so a second is an error. */
const char *folder_to_probe(Diagnostics *diag, Files files);

#endif
