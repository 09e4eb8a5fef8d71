#include "driver/options.h"

#include <getopt.h>
#include <string.h>

static const char USAGE[] =
    "Usage: brcc [options] FILE.br\n"
    "Compiles Brook to FILE.c, FILE.h and FILE.cl; a FILE.brh gives FILE.hpp alone.\n"
    "\n"
    "  -o PREFIX        write PREFIX.c and so on\n"
    "  --cxx            write FILE.cpp in place of FILE.c\n"
    "  -I DIR           look for headers in DIR too\n"
    "  -D NAME[=VALUE]  define a macro, in kernels and in host code\n"
    "  -U NAME          undefine one\n"
    "  -MD              write FILE.d, a make rule for the headers that were read\n"
    "  -MF FILE         write that rule to FILE\n"
    "  -MT TARGET       make TARGET its target\n"
    "  -MP              add an empty rule for each header\n"
    "  -Wno-NAME        turn a warning off; -WNAME turns it on again\n"
    "  -Werror, -x      treat warnings as errors\n"
    "  -g               let a debugger stop in kernels on a CPU; they run slowly\n"
    "  -e               give host functions C linkage\n"
    "  -n l             leave out #line directives\n"
    "  -t               do not check the kernel calls in host code\n"
    "  --explain        say how each kernel was sped up, and what prevented more\n"
    "  -v               name the files that are written\n"
    "  -h, --help       show this text\n"
    "  --version        show the version\n"
    "\n"
    "The other flags of Brook+ and BrookGPU are accepted and do nothing.\n"
    "Warnings:";

enum { OPTION_CXX = 256, OPTION_EXPLAIN, OPTION_VERSION };

PRINTF_LIKE(1, 2) static OptionsResult refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("brcc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    return OPTIONS_INVALID;
}

static OptionsResult show_help(void)
{
    fputs(USAGE, stdout);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        printf("%s%s", warning % 4 ? " " : "\n  ", WARNING_NAMES[warning]);
    putchar('\n');
    return OPTIONS_DONE;
}

static OptionsResult set_warning(Arena *arena, WarningOptions *warnings, const char *flag)
{
    bool disables = strncmp(flag, "no-", 3) == 0;
    Suggestion suggestion = {.wanted = disables ? flag + 3 : flag};
    if (string_equal(suggestion.wanted, "error")) {
        warnings->as_errors = !disables;
        return OPTIONS_COMPILE;
    }
    bool is_all = word_in(suggestion.wanted, "all extra "), found = is_all;
    for (Warning warning = 0; warning < WARNING_COUNT; warning++) {
        suggestion_offer(&suggestion, WARNING_NAMES[warning]);
        if (is_all || string_equal(suggestion.wanted, WARNING_NAMES[warning])) {
            warnings->disabled[warning] = disables;
            found = true;
        }
    }
    return found ? OPTIONS_COMPILE
                 : refuse("there is no warning '%s'%s", suggestion.wanted,
                          suggestion_text(arena, &suggestion));
}

static OptionsResult set_dependency(Arena *arena, Options *options, const char *flag, char *argv[])
{
    if (word_in(flag, "D MD P ")) {
        options->writes_dependencies |= flag[0] != 'P';
        options->adds_phony_targets |= flag[0] == 'P';
        return OPTIONS_COMPILE;
    }
    if (flag[0] != 'F' && flag[0] != 'T')
        return refuse("unknown option '-M%s'; see --help", flag);
    const char *value = flag[1] ? flag + 1 : argv[optind] ? argv[optind++] : NULL;
    if (!value)
        return refuse("'-M%s' needs a value", flag);
    if (flag[0] == 'F')
        options->dependency_file = value;
    else
        vec_push(arena, options->dependency_targets, value);
    options->writes_dependencies |= flag[0] == 'F';
    return OPTIONS_COMPILE;
}

/* These flags take a value in one of the originals and none in the other. */
static bool take_value_among(char *argv[], const char *values)
{
    bool follows = argv[optind] && word_in(argv[optind], values);
    optind += follows;
    return follows;
}

static OptionsResult apply(Arena *arena, int option, char *argv[], Options *options)
{
    switch (option) {
    case 'o': options->prefix = optarg; break;
    case OPTION_CXX: options->host.is_cxx = true; break;
    case 'i':
    case 'I': vec_push(arena, options->include_directories, optarg); break;
    case 'D':
    case 'U':
        if (strchr(optarg, '\n'))
            return refuse("a macro on the command line must be one line");
        vec_push(arena, options->host.macro_flags, string_printf(arena, "-%c%s", option, optarg));
        break;
    case 'M': return set_dependency(arena, options, optarg, argv);
    case 'W': return set_warning(arena, &options->warnings, optarg);
    case 'w':
        return string_equal(optarg, "0") ? set_warning(arena, &options->warnings, "no-all")
                                         : OPTIONS_COMPILE;
    case 'x': options->warnings.as_errors = true; break;
    case 'g': options->host.debugs_kernels = true; break;
    case 'e': options->host.uses_c_linkage = true; break;
    case 't': options->host.skips_call_checks = true; break;
    case OPTION_EXPLAIN: options->explains = true; break;
    case 'v': options->verbose = true; break;
    case 'n':
        options->host.omits_lines |=
            optarg ? string_equal(optarg, "l") : take_value_among(argv, "l ");
        break;
    case 'f': take_value_among(argv, optarg ? "" : "cgc fxc default "); break;
    case 'a': take_value_among(argv, optarg ? "" : "default x800 6800 "); break;
    case 'h': return show_help();
    case OPTION_VERSION: puts("brcc " PACKAGE_VERSION); return OPTIONS_DONE;
    case ':': return refuse("'-%c' needs a value", optopt);
    case '?':
        return optopt && optopt < OPTION_CXX
                   ? refuse("unknown option '-%c'; see --help", optopt)
                   : refuse("unknown option '%s'; see --help", argv[optind - 1]);
    default: break;
    }
    return OPTIONS_COMPILE;
}

OptionsResult parse_options(Arena *arena, int argc, char *argv[], Options *options)
{
    static const struct option LONG_OPTIONS[] = {{"cxx", no_argument, NULL, OPTION_CXX},
                                                 {"explain", no_argument, NULL, OPTION_EXPLAIN},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {"version", no_argument, NULL, OPTION_VERSION},
                                                 {0}};
    static const char SHORT_OPTIONS[] = ":o:I:i:D:U:M:W:w:xgetvn::f::a::hp:d:bcklrsAyNS";
    for (int option; (option = getopt_long(argc, argv, SHORT_OPTIONS, LONG_OPTIONS, NULL)) != -1;) {
        OptionsResult result = apply(arena, option, argv, options);
        if (result != OPTIONS_COMPILE)
            return result;
    }
    if (optind + 1 != argc)
        return optind == argc ? refuse("no input file; see --help")
                              : refuse("one input file at a time, not both '%s' and '%s'",
                                       argv[optind], argv[optind + 1]);
    options->input = argv[optind];
    const char *suffix = strrchr(path_file_name(options->input), '.');
    if (!options->prefix)
        options->prefix = arena_string(arena, options->input,
                                       strlen(options->input) - (suffix ? strlen(suffix) : 0));
    if (!*path_file_name(options->prefix))
        return refuse("-o takes a prefix, such as '%sname', not a folder", options->prefix);
    options->host.is_header = suffix && string_equal(suffix, ".brh");
    options->host.output_directory = path_directory(arena, options->prefix);
    return OPTIONS_COMPILE;
}
