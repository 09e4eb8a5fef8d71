/* Waiting for a stream, and asking for its errors. */
#include "fusion/backlog.h"

static void wait_for(Storage *storage)
{
    brt_catch_up_for(storage, ACCESS_READ);
    /* The program may have queued commands of its own. */
    if (storage->is_exposed)
        storage->written = ++storage->device->issued;
    if (storage->suspects || (storage->device && storage->written > storage->device->settled))
        brt_settle(storage->device);
}

brt_status brt_finish(brt_stream *stream)
{
    brt_lock(brt_device_of(stream));
    brt_status status = brt_require_usable(stream, "stream");
    if (status == BRT_OK) {
        wait_for(stream->view.storage);
        status = stream->view.storage->mark;
    }
    brt_unlock(brt_device_of(stream));
    return stream ? status : brt_conclude(status, __func__, NULL);
}

brt_status brt_error(brt_stream *stream)
{
    if (!stream)
        return brt_conclude(brt_require_usable(stream, "stream"), __func__, NULL);
    Storage *storage = stream->view.storage;
    brt_lock(storage->device);
    wait_for(storage);
    brt_status status = storage->unseen;
    storage->unseen = BRT_OK;
    brt_unlock(storage->device);
    return status;
}

static const char *error_log(brt_stream *stream, bool take)
{
    if (!stream)
        return "the stream is null\n";
    Storage *storage = stream->view.storage;
    brt_lock(storage->device);
    wait_for(storage);
    const char *log = brt_messages(storage, take);
    brt_unlock(storage->device);
    return log;
}

const char *brt_error_log(brt_stream *stream)
{
    return error_log(stream, false);
}

const char *brt_take_error_log(brt_stream *stream)
{
    return error_log(stream, true);
}

int brt_is_finished(brt_stream *stream)
{
    brt_device *device = brt_device_of(stream);
    bool reached = true;
    brt_lock(device);
    if (device) {
        brt_catch_up_for(stream->view.storage, ACCESS_READ);
        brt_status status = brt_has_reached(device, stream->view.storage->written, &reached);
        if (status != BRT_OK)
            reached = brt_waited(device, status);
    }
    brt_unlock(device);
    return reached;
}
