/* Sources whose samples the game pushes. The game's thread. */
#ifndef TOCSIN_ASSETS_PUSHED_H
#define TOCSIN_ASSETS_PUSHED_H

#include "assets/job.h"
#include "tocsin/files.h"

/* Its source is ready. NULL if there is no memory. */
tocsin_job *tocsin_pushed_create(const tocsin_context *context, uint32_t rate_hz, uint32_t channels,
                                 int64_t queue_frames);

/* How many frames may be written, once the mixer has come to `mixed_position`. */
int64_t tocsin_pushed_room(const tocsin_sample_source *source, int64_t mixed_position);
/* No more than the room. What is not a number, or is far too loud, becomes silence. */
void tocsin_pushed_write(tocsin_sample_source *source, tocsin_data_format format, const void *interleaved,
                         size_t frames);
/* It ends with what has been written. */
void tocsin_pushed_finish(tocsin_sample_source *source);

#endif
