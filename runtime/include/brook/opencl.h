/* Mixing Brook with OpenCL code of your own. Link with -lOpenCL as well. */
#ifndef BROOK_OPENCL_H
#define BROOK_OPENCL_H

#include "api.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

/* These three return NULL after reporting an error. None passes a reference to the caller. */

BRT_API cl_device_id brt_opencl_device(const brt_device *device);

/* The in-order queue of the device's calls. Commands on it that use a buffer from below are in
   order with those calls. */
BRT_API cl_command_queue brt_opencl_queue(brt_device *device);

/* The densely packed elements of a whole stream, whose contents must be good. The buffer may be
   longer, and stays the stream's until it is released or a vout replaces it. Calls on the stream
   are no longer fused. */
BRT_API cl_mem brt_opencl_buffer(brt_stream *stream);

/* A device that works on your in-order queue and in its context, for brt_use_device; or NULL. It
   retains the queue for as long as the process lasts. */
BRT_API brt_device *brt_adopt_queue(cl_command_queue queue);

/* A stream on this thread's device whose elements are the buffer's, which it retains. It fails as
   brt_stream_nd does. */
BRT_API brt_stream *brt_wrap_buffer(cl_mem buffer, brt_type type, unsigned rank,
                                    const size_t *sizes);

#endif
