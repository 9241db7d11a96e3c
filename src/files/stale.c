/* Whether the disk still has a file as it was listed, be it in a folder or an archive. */
#include "files/mount.h"

bool tocsin_file_is_stale(const tocsin_file *file) {
    const tocsin_mount *mount = tocsin_file_origin(file)->mount;
    while (mount->archive && mount->archive->mount && !mount->archive_host_path)
        mount = mount->archive->mount;
    char own_path[TOCSIN_PATH_BYTES];
    const char *path =
        mount->archive ? mount->archive_host_path : tocsin_file_host_path(file, own_path, sizeof own_path);
    tocsin_host_status status;
    return path && tocsin_host_stat(path, &status, &(tocsin_failure){0}) == TOCSIN_OK &&
           status.identity != (mount->archive ? mount->archive_identity : file->identity);
}
