/* A team goes along its cell in rounds. In each, every member scans a run of its own in registers,
   and learns through local memory what came before that run. */
#include "schedule/scan.h"

#include "schedule/cells.h"
#include "schedule/combine.h"
#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/tiles.h"

#include <assert.h>

enum {
    MOST_TEAM_BYTES = 32, /* two shares for each work-item fit in any device's local memory */
    LARGEST_REPEATED_BODY = 300,
    GPU_RUN = 8,
    MOST_SCALARS = 64,
};

typedef struct {
    Builder *b;
    const Reduction *reduction;
    const Memory *output;
    Instance map;
    Tile tile;
    Team team;
} Scanner;

/* What some elements combine to. There may be none. */
typedef struct {
    Values values;
    Value *exists;
} Prefix;

typedef struct {
    Variable **values, *exists;
} PrefixVariable;

static Variable **hold(Builder *b, Values values)
{
    Variable **variables = NEW_ARRAY(b->arena, Variable *, values.count);
    for (size_t i = 0; i < values.count; i++)
        variables[i] = ir_variable(b, "total", values.items[i]);
    return variables;
}

static Values held(const Scanner *s, Variable **variables)
{
    Values values = {0};
    for (unsigned i = 0; i < s->reduction->type->width; i++)
        vec_push(s->b->arena, values, ir_get(s->b, variables[i]));
    return values;
}

static void set_held(Builder *b, Variable **variables, Values values)
{
    for (size_t i = 0; i < values.count; i++)
        ir_set(b, variables[i], values.items[i]);
}

static PrefixVariable hold_prefix(Builder *b, Prefix prefix)
{
    return (PrefixVariable){hold(b, prefix.values), ir_variable(b, "exists", prefix.exists)};
}

static Prefix held_prefix(const Scanner *s, PrefixVariable variable)
{
    return (Prefix){held(s, variable.values), ir_get(s->b, variable.exists)};
}

static void set_prefix(Builder *b, PrefixVariable variable, Values values)
{
    set_held(b, variable.values, values);
    ir_set(b, variable.exists, ir_integer(b, BOOL, true));
}

static Values after(const Scanner *s, Prefix prefix, Values later)
{
    Variable **result = hold(s->b, later);
    ir_if(s->b, prefix.exists);
    set_held(s->b, result, combine(s->b, s->reduction, prefix.values, later));
    ir_end_if(s->b);
    return held(s, result);
}

/* An exclusive scan starts with the identity. A fold has none, so that element keeps its value. */
static Values first_result(const Scanner *s, Prefix prefix, Value *element)
{
    Builder *b = s->b;
    Variable **result = hold(b, prefix.values);
    ir_if(b, ir_not(b, prefix.exists));
    set_held(b, result,
             s->reduction->ops ? starting_values(b, s->reduction)
                               : read_element(b, s->output, element));
    ir_end_if(b);
    return held(s, result);
}

static Values shifted(const Scanner *s, Values before, Values own)
{
    Values result = {0};
    for (size_t i = 0; i < before.count; i++)
        vec_push(s->b->arena, result,
                 ir_select(s->b, ir_flag(s->b, BRT_FLAG_SHIFTED), before.items[i], own.items[i]));
    return result;
}

static Prefix no_prefix(const Scanner *s)
{
    Prefix prefix = {.exists = ir_integer(s->b, BOOL, false)};
    for (unsigned i = 0; i < s->reduction->type->width; i++)
        vec_push(s->b->arena, prefix.values,
                 ir_integer(s->b, scalar_in_registers(s->reduction->type->fields[i].scalar), 0));
    return prefix;
}

/* The scan of a whole run, from its own start. */
static Values *scan_run(const Scanner *s, Value *const position[MAX_RANK], Value *is_whole)
{
    Builder *b = s->b;
    Tile tile = s->tile;
    Variable ***run = NEW_ARRAY(b->arena, Variable **, tile.width);
    Values *results = NEW_ARRAY(b->arena, Values, tile.width);
    for (unsigned i = 0; i < tile.width; i++)
        run[i] = hold(b, no_prefix(s).values);
    ir_if(b, is_whole);
    Values *vectors = widen(b, &s->map, tile, position);
    for (unsigned i = 0; i < tile.width; i++) {
        Values element = lane_of(b, vectors[i / tile.lanes], i % tile.lanes);
        set_held(b, run[i], i ? combine(b, s->reduction, held(s, run[i - 1]), element) : element);
    }
    ir_end_if(b);
    for (unsigned i = 0; i < tile.width; i++)
        results[i] = held(s, run[i]);
    return results;
}

/* Returns what precedes this member's run, and moves the carry past the team's. Two halves of the
   shares take turns, so that each step needs one barrier. */
static Prefix scan_team(const Scanner *s, PrefixVariable carry, Values total)
{
    Builder *b = s->b;
    const Memory *shares =
        scratch_memory(b, "shares", SPACE_LOCAL, s->reduction->type, 2 * (int64_t)BRT_WORK_GROUP);
    Value *member = ir_convert(b, INT, s->team.member), *size = ir_convert(b, INT, s->team.size);
    Variable **own = hold(b, total), *step = ir_variable(b, "step", ir_integer(b, INT, 1));
    Variable *place = ir_variable(b, "place", ir_convert(b, INT, work_item(b, "get_local_id", 0)));
    ir_barrier(b, SPACE_LOCAL);
    write_element(b, shares, ir_get(b, place), total);
    ir_barrier(b, SPACE_LOCAL);
    ir_loop(b);
    Value *distance = ir_get(b, step);
    ir_while(b, ir_binary(b, OP_LT, distance, size));
    ir_if(b, ir_binary(b, OP_LE, distance, member));
    Values earlier = read_element(b, shares, ir_exact(b, OP_SUB, ir_get(b, place), distance));
    set_held(b, own, combine(b, s->reduction, earlier, held(s, own)));
    ir_end_if(b);
    ir_set(b, place, ir_binary(b, OP_XOR, ir_get(b, place), ir_integer(b, INT, BRT_WORK_GROUP)));
    write_element(b, shares, ir_get(b, place), held(s, own));
    ir_barrier(b, SPACE_LOCAL);
    ir_set(b, step, ir_exact(b, OP_ADD, distance, distance));
    ir_end_loop(b);

    Prefix before = held_prefix(s, carry);
    PrefixVariable prefix = hold_prefix(b, before);
    Value *at = ir_get(b, place), *last = ir_binary(b, OP_OR, at, ir_offset(b, size, -1));
    ir_if(b, ir_convert(b, BOOL, member));
    set_prefix(b, prefix, after(s, before, read_element(b, shares, ir_offset(b, at, -1))));
    ir_end_if(b);
    set_prefix(b, carry, after(s, before, read_element(b, shares, last)));
    return held_prefix(s, prefix);
}

static void store_run(const Scanner *s, Value *element, Prefix prefix, Values *run)
{
    Builder *b = s->b;
    Tile tile = s->tile;
    const Type *type = s->reduction->type;
    Values before = first_result(s, prefix, element), stored = {0};
    assert(tile.lanes > 0);
    for (unsigned i = 0; i < tile.width; i++) {
        Values own = after(s, prefix, run[i]);
        run[i] = shifted(s, before, own);
        before = own;
    }
    for (unsigned first = 0; first < tile.width; first += tile.lanes) {
        for (unsigned f = 0; f < type->width; f++) {
            Value *scalars[BRT_CPU_LANES];
            for (unsigned lane = 0; lane < tile.lanes; lane++)
                scalars[lane] = run[first + lane].items[f];
            vec_push(b->arena, stored,
                     ir_to_memory(b, type->fields[f].scalar, ir_pack(b, scalars, tile.lanes)));
        }
    }
    write_run(b, (Run){s->output, element, tile.width / tile.lanes, tile.lanes, true},
              stored.items);
}

static void scan_ragged_end(const Scanner *s, Value *position[MAX_RANK], Prefix prefix)
{
    Builder *b = s->b;
    Value *one = ir_integer(b, LONG, 1);
    PrefixVariable running = hold_prefix(b, prefix);
    CountedLoop loop = ir_for(b, "x", position[0], s->team.box.end[0], one, one);
    position[0] = loop.counter;
    Value *element = element_at(b, s->output, position);
    prefix = held_prefix(s, running);
    Values own = after(s, prefix, *widen(b, &s->map, ONE_INSTANCE, position));
    write_element(b, s->output, element, shifted(s, first_result(s, prefix, element), own));
    set_prefix(b, running, own);
    ir_end_for(b, loop);
}

static Routine *grid_of_scans(Scanner s, Arena *arena, const Memory *totals, bool on_gpu,
                              bool in_teams)
{
    Builder builder = ir_begin(arena), *b = s.b = &builder;
    const Team *team = &s.team;
    s.team = begin_cells(b, on_gpu);
    PrefixVariable carry = hold_prefix(b, no_prefix(&s));
    ir_if(b, ir_convert(b, BOOL, team->number));
    set_prefix(b, carry, read_element(b, totals, ir_offset(b, team->number, -1)));
    ir_end_if(b);

    /* All teams of a group must go round equally often. */
    Value *const *start = team->box.start;
    Value *width = ir_integer(b, LONG, s.tile.width), *end = team->box.end[0];
    CountedLoop rounds =
        ir_for(b, "done", ir_integer(b, LONG, 0),
               in_teams ? geometry(b, BRT_SLOT_SPAN, 0) : ir_exact(b, OP_SUB, end, start[0]),
               ir_integer(b, LONG, 1), ir_exact(b, OP_MUL, team->size, width));
    Value *position[MAX_RANK] = {
        add_scaled(b, ir_exact(b, OP_ADD, start[0], rounds.counter), team->member, width), start[1],
        start[2], start[3]};
    Value *is_whole = ir_binary(b, OP_LE, ir_exact(b, OP_ADD, position[0], width), end);
    Values *run = scan_run(&s, position, is_whole);
    Prefix prefix = in_teams ? scan_team(&s, carry, run[s.tile.width - 1]) : held_prefix(&s, carry);
    ir_if(b, is_whole);
    if (!in_teams)
        set_prefix(b, carry, after(&s, prefix, run[s.tile.width - 1]));
    store_run(&s, element_at(b, s.output, position), prefix, run);
    ir_else(b);
    if (s.tile.width > 1)
        scan_ragged_end(&s, position, prefix);
    ir_end_if(b);
    ir_end_for(b, rounds);
    end_cells(b, team);
    return ir_finish(b);
}

static Tile tile_for(const Kernel *kernel, const Reduction *reduction, bool on_gpu)
{
    Tile tile = (on_gpu ? gpu_tile : cpu_tile)(kernel, reduction->map);
    if (on_gpu && tile.width > 1 && tile.width < GPU_RUN)
        tile.width *= 2;
    bool is_light = reduction->body->value_count <= LARGEST_REPEATED_BODY &&
                    tile.width * reduction->type->width <= MOST_SCALARS;
    return is_light && !reduction->is_serial ? tile : ONE_INSTANCE;
}

Kernel *scan_kernel(Arena *arena, const Kernel *kernel, const Reduction *reduction)
{
    Kernel *scan = kernel_companion(arena, kernel, "scan");
    vec_each (parameter, kernel->parameters)
        vec_push(arena, scan->parameters, *parameter);
    const Memory *totals =
        kernel_add_parameter(arena, scan, "totals", BRT_ROLE_GATHER, reduction->type, 1)->memory;
    scan->sites = kernel->sites;
    scan->steps = kernel->steps;
    scan->traits = kernel->traits;
    Scanner s = {NULL, reduction, kernel_parameter(kernel, BRT_ROLE_OUTPUT)->memory,
                 instance_of(arena, reduction->map, true)};
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        bool in_teams = on_gpu && !reduction->is_serial && reduction->type->size <= MOST_TEAM_BYTES;
        s.tile = tile_for(kernel, reduction, on_gpu);
        add_schedule(arena, scan, on_gpu ? BRT_PLAN_TEAM_ROWS : BRT_PLAN_LANE_ROWS, s.tile,
                     grid_of_scans(s, arena, totals, on_gpu, in_teams));
    }
    return scan;
}
