/* Gives a kernel's slots their values, setting only the arguments that have changed. */
#include "launch/launch.h"

#include <string.h>

Word brt_buffer_word(cl_mem memory)
{
    Word word = {0};
    memcpy(&word.value, &memory, sizeof(cl_mem));
    return word;
}

int64_t brt_slot_value(const Launch *launch, brt_slot slot)
{
    const Binding *binding = &launch->bindings[slot.parameter];
    int64_t word = 0;
    switch (slot.kind) {
    case BRT_SLOT_BUFFER: return brt_buffer_word(binding->view.storage->buffer.memory).value;
    case BRT_SLOT_FAULTS: return brt_buffer_word(launch->device->faults).value;
    case BRT_SLOT_VALUE:
        memcpy(&word, (const char *)binding->value + slot.index, slot.size);
        return word;
    case BRT_SLOT_FAULT_INDEX:
        return launch->watch ? (int64_t)(launch->watch - 1) * BRT_FAULT_WORDS : 0;
    case BRT_SLOT_OFFSET: return binding->view.offset;
    case BRT_SLOT_STRIDE: return binding->view.stride[slot.index];
    case BRT_SLOT_EXTENT: return brt_max(binding->view.extent[slot.index], 1);
    case BRT_SLOT_UNRESIZED: return binding->unresized[slot.index];
    default: return launch->geometry[slot.kind][slot.index];
    }
}

static brt_status set_sizes(const Launch *launch, Variant *variant, bool remembers)
{
    const brt_schedule *schedule = variant->schedule;
    int64_t *size = variant->arguments;
    for (const brt_slot *slot = schedule->slots; slot < schedule->slots + schedule->slot_count;
         slot++) {
        if (!brt_is_packed(*slot))
            continue;
        int64_t value = brt_slot_value(launch, *slot);
        remembers &= *size == value;
        *size++ = value;
    }
    variant->size_count = (unsigned)(size - variant->arguments);
    return remembers || !variant->size_count
               ? BRT_OK
               : OPENCL(clSetKernelArg, variant->kernel, 0, variant->size_count * sizeof *size,
                        variant->arguments);
}

static brt_status set_word(Variant *variant, unsigned number, Word word, bool remembers)
{
    int64_t *known = &variant->arguments[variant->size_count + number];
    if (remembers && *known == word.value)
        return BRT_OK;
    *known = word.value;
    return OPENCL(clSetKernelArg, variant->kernel, number + (variant->size_count > 0),
                  word.size ? word.size : sizeof(cl_mem), known);
}

brt_status brt_set_arguments(const Launch *launch, Variant *variant, bool has_same_sizes)
{
    const brt_schedule *schedule = variant->schedule;
    bool remembers =
        variant->has_arguments && variant->buffers_gone == launch->device->buffers_gone;
    variant->has_arguments = false;
    if (!has_same_sizes)
        TRY(set_sizes(launch, variant, remembers));
    unsigned number = 0;
    for (const brt_slot *slot = schedule->slots; slot < schedule->slots + schedule->slot_count;
         slot++)
        if (!brt_is_packed(*slot))
            TRY(set_word(variant, number++, (Word){brt_slot_value(launch, *slot), slot->size},
                         remembers));
    for (unsigned i = 0; i < launch->fused.count; i++)
        TRY(set_word(variant, number++, launch->fused.words[i], remembers));
    variant->has_arguments = true;
    variant->buffers_gone = launch->device->buffers_gone;
    return BRT_OK;
}
