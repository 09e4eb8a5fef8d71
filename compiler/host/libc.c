/* Names in the C library that a kernel might take. Such a kernel's plain name must be a macro, and
   the library's own declaration must have been read before it. */
#include "host/interface.h"

#include <string.h>

static const struct {
    const char *header, *names;
} HEADERS[] = {
    {"math.h", "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc "
               "exp exp10 exp2 expm1 fabs fadd fdim fdiv finite floor fma fmax fmin fmod fmul "
               "frexp fsqrt fsub dadd dmul gamma hypot j0 j1 jn ldexp lgamma log log10 log1p "
               "log2 logb modf nan nearbyint pow remainder rint round scalb scalbn significand "
               "sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn canonicalize "},
    {"stdlib.h", "abort abs atof atoi bsearch calloc div drand48 exit free getenv initstate labs "
                 "ldiv malloc qsort rand random realloc seed48 setstate srand srandom system "},
    {"string.h", "basename memcmp memcpy memmove memset strcat strcmp strcpy strlen "},
    {"strings.h", "bcmp bcopy bzero ffs index rindex "},
    {"stdio.h", "getc getline gets getw perror printf putc puts putw remove rename rewind scanf "},
    {"ctype.h", "isalnum isalpha isdigit islower isspace isupper toascii tolower toupper "},
    {"time.h", "clock difftime time "},
    {"signal.h", "kill raise signal "},
    {"fcntl.h", "creat open splice tee "},
    {"poll.h", "poll "},
    {"sys/select.h", "select "},
    {"sys/stat.h", "stat "},
    {"sys/times.h", "times "},
    {"sys/wait.h", "wait "},
    {"sys/socket.h", "accept bind connect listen recv send shutdown socket "},
    {"unistd.h", "access acct alarm brk close crypt daemon dup dup2 encrypt fork link nice pause "
                 "pipe read revoke sleep swab sync truncate unlink write "},
    /* GCC knows these by itself. */
    {"stddef.h", "cabs carg cexp cimag clog conj cpow cproj creal csqrt "},
};

const char *libc_header_of(const char *name)
{
    char shorter[32] = "";
    size_t length = strlen(name);
    if (length < sizeof shorter && (name[length - 1] == 'f' || name[length - 1] == 'l'))
        memcpy(shorter, name, length - 1);
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
        if (word_in(name, HEADERS[i].names) || (i == 0 && word_in(shorter, HEADERS[i].names)))
            return HEADERS[i].header;
    return NULL;
}
