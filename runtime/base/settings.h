/* The BRT_ environment variables, read once. */
#ifndef BRT_SETTINGS_H
#define BRT_SETTINGS_H

typedef enum { CLASS_ANY, CLASS_CPU, CLASS_GPU } DeviceClass;

typedef enum { FUSE_WHEN_EARNED, FUSE_ALWAYS, FUSE_NEVER } FusionPolicy;

typedef struct {
    DeviceClass device_class;
    bool prefers_gpu;           /* but takes a CPU, as the originals did */
    long adapter;               /* -1 if not set */
    long local_rank;            /* among the processes of a job on this machine */
    DeviceClass schedule_class; /* whose schedules run, whatever the device */
    long lanes;                 /* floats in a register, whatever the device; -1 if not set */
    long slice_ms;              /* -1 if not set */
    bool plain, checks_gathers, logs, shows_progress, profiles;
    FusionPolicy fusion;
    const char *trace_path;
    const char *invalid; /* says what is wrong with a variable, or is NULL */
} Settings;

const Settings *brt_settings(void);

#endif
