# The generated code is a library of its own because it is not held to our warnings.
noinst_LIBRARIES = grammar/libgrammar.a
grammar_libgrammar_a_SOURCES = grammar/lexer.c grammar/parser.c grammar/parser.h
grammar_libgrammar_a_CPPFLAGS = $(COMPILER_CPPFLAGS)
grammar_libgrammar_a_CFLAGS = -std=gnu23 $(SANITIZER_FLAGS)

BUILT_SOURCES += grammar/parser.h
EXTRA_DIST += grammar/lexer.l grammar/parser.y
MAINTAINERCLEANFILES = $(grammar_libgrammar_a_SOURCES)

grammar/lexer.c: grammar/lexer.l
	$(AM_V_GEN)$(MKDIR_P) grammar && $(FLEX) -o $@ $<

# A pattern rule makes both files in one run.
grammar/%.c grammar/%.h: grammar/%.y
	$(AM_V_GEN)$(MKDIR_P) grammar && $(BISON) -Wall -d -o grammar/$*.c $<
