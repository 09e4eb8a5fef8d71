#include "schedule/pieces.h"

#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/widener.h"

enum { LARGEST_PIECE = 400, LARGEST_ELEMENT = 64 };

typedef struct {
    const Routine *routine;
    bool found;
} Search;

static void find_obstacle(void *context, Value *value)
{
    Search *search = context;
    search->found |= value->memory &&
                     (value->memory->space != SPACE_GLOBAL || value->memory->guard == GUARD_FAULT);
    /* A store under a condition is a discard. */
    search->found |= ir_has_effect(value) &&
                     (value->opcode != IR_STORE || value->block != search->routine->body);
}

bool can_be_fused(const Kernel *kernel)
{
    Search search = {kernel->routine};
    ir_walk(kernel->routine, find_obstacle, &search);
    vec_each (parameter, kernel->parameters)
        search.found |= parameter->type->size > LARGEST_ELEMENT ||
                        parameter->role == BRT_ROLE_SCATTER || parameter->uses & BRT_USE_PUSHED;
    return !search.found && !(kernel->traits & BRT_TRAIT_LOOPS) && !kernel->group[0] &&
           kernel_parameter(kernel, BRT_ROLE_OUTPUT) && !kernel->position_bits[1] &&
           kernel->parameters.count <= BRT_PIECE_PARAMETERS &&
           kernel->routine->value_count <= LARGEST_PIECE;
}

typedef struct {
    Memory *tiles; /* by parameter */
    bool approximates;
} Tiles;

static Scalar bits_of(Scalar type)
{
    return type == FLOAT ? UINT : type == DOUBLE ? ULONG : unsigned_of(type);
}

/* If the driver saw that a call before gave a constant, it would fold a math function of it with
   other rounding than the device's. */
static Value *hidden(Builder *b, Value *value)
{
    Scalar bits = bits_of(value->type), wide = scalar_promoted(bits);
    Value *mixed = ir_binary(b, OP_XOR, ir_convert(b, wide, ir_bitcast(b, bits, value)),
                             ir_convert(b, wide, geometry(b, BRT_SLOT_ZERO, 0)));
    return ir_bitcast(b, value->type, ir_convert(b, bits, mixed));
}

static Run run_in_tile(Builder *b, const Memory *tile, unsigned first, unsigned lanes)
{
    return (Run){tile, ir_integer(b, INT, first), 1, lanes, false};
}

static Value **load_from_tile(Widener *w, const Value *load, Copy copy)
{
    const Tiles *tiles = w->instance->context;
    if (load->site)
        return NULL;
    Value **fields = read_run(w->b, run_in_tile(w->b, &tiles->tiles[load->memory->parameter],
                                                copy.x * w->tile.lanes, w->tile.lanes));
    for (unsigned f = 0; f < load->memory->element->width && tiles->approximates; f++)
        fields[f] = hidden(w->b, fields[f]);
    return fields;
}

static void find_approximation(void *context, Value *value)
{
    *(bool *)context |= ir_is_approximate(value);
}

Instance instance_on_tiles(Arena *arena, const Kernel *kernel, const Routine *routine)
{
    Tiles *tiles = NEW(arena, Tiles);
    tiles->tiles = NEW_ARRAY(arena, Memory, kernel->parameters.count);
    for (int i = 0; i < (int)kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        tiles->tiles[i] =
            (Memory){parameter->name, SPACE_PRIVATE, .writable = true, .element = parameter->type,
                     .rank = 1,       .parameter = i};
    }
    ir_walk(routine, find_approximation, &tiles->approximates);
    Instance instance = instance_of(arena, routine, false);
    instance.load = load_from_tile;
    instance.context = tiles;
    return instance;
}

/* Outputs become results. Constants arrive as bits, since the runtime knows only their sizes. */
static Value *detach(Copier *c, const Value *old)
{
    Builder *b = c->b;
    if (old->opcode == IR_UNIFORM && is_float(old->type))
        return ir_bitcast(
            b, old->type,
            ir_intern(b, &(Value){IR_UNIFORM, bits_of(old->type), 1, .slot = old->slot}));
    if (old->opcode != IR_STORE)
        return NULL;
    for (unsigned i = old->memory->rank; i < old->count; i++)
        vec_push(b->arena, b->routine->results, ir_copy_of(c, old->operands[i]));
    return ir_copy_of(c, old->operands[0]);
}

static Routine *map_piece(Arena *arena, const Kernel *kernel, const Instance *instance, Tile tile)
{
    Builder builder = ir_begin(arena), *b = &builder;
    const Tiles *tiles = instance->context;
    Value *zero = ir_integer(b, LONG, 0);
    Value **results =
        widen(b, instance, tile, (Value *[]){geometry(b, BRT_SLOT_START, 0), zero, zero, zero})
            ->items;
    vec_each (parameter, kernel->parameters) {
        if (parameter->role != BRT_ROLE_OUTPUT)
            continue;
        write_run(b, run_in_tile(b, &tiles->tiles[parameter->memory->parameter], 0, tile.lanes),
                  results);
        results += parameter->type->width;
    }
    return ir_finish(b);
}

void add_map_pieces(Arena *arena, Kernel *kernel, const Routine *routine)
{
    const Tile tiles[] = {{BRT_CPU_LANES, 1, BRT_CPU_LANES}, ONE_INSTANCE};
    Builder b = ir_begin(arena);
    ir_inline(&b, routine, detach, NULL);
    Instance instance = instance_on_tiles(arena, kernel, ir_finish(&b));
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        vec_push(arena, kernel->pieces,
                 (Schedule){BRT_PLAN_PIECE,
                            {tiles[i].width, 1},
                            map_piece(arena, kernel, &instance, tiles[i])});
    kernel_remark(arena, kernel, "can be fused with the element-wise calls around it");
}
