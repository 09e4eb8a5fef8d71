/* Runs the system's C preprocessor over loaded files. */
#ifndef BRCC_FRONT_PREPROCESS_H
#define BRCC_FRONT_PREPROCESS_H

#include "front/files.h"

/* `macro_flags` holds -DNAME=VALUE and -UNAME. The tokens' spans lie in `files`. */
Tokens preprocess(Diagnostics *diag, Files files, Strings macro_flags, Strings include_directories);

#endif
