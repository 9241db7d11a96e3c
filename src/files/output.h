/* Writing the host's files so that a kill or a full disk loses nothing. An output belongs to one thread at a time. */
#ifndef TOCSIN_FILES_OUTPUT_H
#define TOCSIN_FILES_OUTPUT_H

#include "base/report.h"

typedef struct tocsin_output_file tocsin_output_file;

/* Writes go to a hidden file beside `path`, or beside what it links to. A device or a pipe is written directly. */
tocsin_result tocsin_output_open(const tocsin_context *context, const char *path, tocsin_output_file **output,
                                 tocsin_failure *failure);

/* After one has failed, the rest do nothing, and tocsin_output_close gives the cause. */
bool tocsin_output_write(tocsin_output_file *output, const void *data, size_t bytes);

/* Goes back to the start, to write over it. False for a pipe. */
bool tocsin_output_rewind(tocsin_output_file *output);

/* Why a write failed; NULL if none has. */
const tocsin_failure *tocsin_output_failure(const tocsin_output_file *output);

/* Frees the output. With `keep` and no failed write, the file is flushed and replaces the old one, whose permissions it
 * takes; otherwise the old one is untouched. */
tocsin_result tocsin_output_close(tocsin_output_file *output, bool keep, tocsin_failure *failure);

/* All three steps at once. */
tocsin_result tocsin_write_file(const tocsin_context *context, const char *path, const void *data, size_t bytes,
                                tocsin_failure *failure);

/* Makes each missing folder of `path` up to its last slash: end it with one to make a folder itself. */
tocsin_result tocsin_make_folders(const char *path, tocsin_failure *failure);

#endif
