COMPILER_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/compiler -DBRCC_PREPROCESSOR='"$(BRCC_PREPROCESSOR)"'
COMPILER_LIBS = compiler/libcompiler.a grammar/libgrammar.a -lm

bin_PROGRAMS = brcc
brcc_SOURCES = compiler/driver/main.c
brcc_CPPFLAGS = $(COMPILER_CPPFLAGS)
brcc_LDADD = $(COMPILER_LIBS)

noinst_LIBRARIES += compiler/libcompiler.a
compiler_libcompiler_a_CPPFLAGS = $(COMPILER_CPPFLAGS)
compiler_libcompiler_a_SOURCES = \
    common/range.c common/range.h compiler/analyse/analyse.c compiler/analyse/analyse.h \
    compiler/analyse/barriers.c compiler/analyse/barriers.h compiler/analyse/counters.c \
    compiler/analyse/counters.h compiler/analyse/facts.c compiler/analyse/facts.h \
    compiler/analyse/hazards.c compiler/analyse/hazards.h compiler/analyse/loops.c \
    compiler/analyse/loops.h compiler/analyse/ranges.c compiler/analyse/ranges.h \
    compiler/analyse/reduction.c compiler/analyse/reduction.h compiler/analyse/reuse.c \
    compiler/analyse/reuse.h compiler/analyse/selection.c compiler/analyse/selection.h \
    compiler/analyse/variance.c compiler/analyse/variance.h compiler/base/arena.c \
    compiler/base/arena.h compiler/base/diag.c compiler/base/diag.h compiler/base/limits.h \
    compiler/base/map.c compiler/base/map.h compiler/base/operator.c compiler/base/operator.h \
    compiler/base/scalar.c compiler/base/scalar.h compiler/base/source.c compiler/base/source.h \
    compiler/base/text.c compiler/base/text.h compiler/check/atomic.c compiler/check/bits.c \
    compiler/check/builtin.c compiler/check/builtin.h compiler/check/builtin_call.c \
    compiler/check/call.c compiler/check/call_graph.c compiler/check/checker.h \
    compiler/check/constant.c compiler/check/convert.c compiler/check/declaration.c \
    compiler/check/expression.c compiler/check/format.c compiler/check/function.c \
    compiler/check/header_constants.c compiler/check/initializer.c compiler/check/literal.c \
    compiler/check/operator.c compiler/check/place.c compiler/check/program.c \
    compiler/check/program.h compiler/check/scope.c compiler/check/specifiers.c \
    compiler/check/statement.c compiler/check/type.c compiler/check/type.h \
    compiler/driver/compile.c compiler/driver/compile.h compiler/driver/options.c \
    compiler/driver/options.h compiler/driver/output.c compiler/driver/output.h \
    compiler/front/ast.h compiler/front/brackets.c compiler/front/brackets.h \
    compiler/front/files.c compiler/front/files.h compiler/front/locate.c compiler/front/locate.h \
    compiler/front/outline.c compiler/front/outline.h compiler/front/parse.c \
    compiler/front/parse.h compiler/front/parser_state.h compiler/front/preprocess.c \
    compiler/front/preprocess.h compiler/front/probes.c compiler/front/probes.h \
    compiler/front/tidy.c compiler/front/tidy.h compiler/front/token.c compiler/front/token.h \
    compiler/host/calls.c compiler/host/declaration.c compiler/host/descriptor.c \
    compiler/host/dialect.c compiler/host/edit.c compiler/host/expression.c compiler/host/files.c \
    compiler/host/host.h compiler/host/interface.c compiler/host/interface.h compiler/host/libc.c \
    compiler/host/rewrite.c compiler/host/rewriter.h compiler/host/scope.c compiler/ir/builder.c \
    compiler/ir/builder.h compiler/ir/control.c compiler/ir/copy.c compiler/ir/fold.c \
    compiler/ir/ir.c compiler/ir/ir.h compiler/ir/kernel.c compiler/ir/kernel.h \
    compiler/lower/bits.c compiler/lower/builtin.c compiler/lower/call.c \
    compiler/lower/expression.c compiler/lower/intrinsic.c compiler/lower/kernel.c \
    compiler/lower/lower.h compiler/lower/lowerer.h compiler/lower/place.c \
    compiler/lower/statement.c compiler/lower/stop.c compiler/lower/update.c \
    compiler/lower/variable.c compiler/print/expression.c compiler/print/opencl.c \
    compiler/print/opencl.h compiler/print/printer.h compiler/print/signature.c \
    compiler/print/stop.c compiler/schedule/access.c compiler/schedule/access.h \
    compiler/schedule/apply.c compiler/schedule/arrays.c compiler/schedule/bins.c \
    compiler/schedule/bins.h compiler/schedule/cells.c compiler/schedule/cells.h \
    compiler/schedule/combine.c compiler/schedule/combine.h compiler/schedule/exits.c \
    compiler/schedule/exits.h compiler/schedule/flow.c compiler/schedule/grid.c \
    compiler/schedule/grid.h compiler/schedule/groups.c compiler/schedule/loads.c \
    compiler/schedule/memory.c compiler/schedule/memory.h compiler/schedule/multiples.c \
    compiler/schedule/multiples.h compiler/schedule/neighbours.c compiler/schedule/panels.c \
    compiler/schedule/pieces.c compiler/schedule/pieces.h compiler/schedule/profile.c \
    compiler/schedule/profile.h compiler/schedule/reduce.c compiler/schedule/reduce.h \
    compiler/schedule/rows.c compiler/schedule/rows.h compiler/schedule/scan.c \
    compiler/schedule/scan.h compiler/schedule/schedule.c compiler/schedule/schedule.h \
    compiler/schedule/shared_loop.c compiler/schedule/shared_loop.h compiler/schedule/stages.c \
    compiler/schedule/stores.c compiler/schedule/tiles.c compiler/schedule/tiles.h \
    compiler/schedule/walks.c compiler/schedule/walks.h compiler/schedule/widen.c \
    compiler/schedule/widen.h compiler/schedule/widener.h

EXTRA_DIST += compiler/print/lane_math.cl compiler/print/prelude.cl
