/* The few POSIX calls that the tests use and mingw-w64 lacks. The tests run under Wine, where /tmp is the host's. */
#ifndef TOCSIN_TESTS_WINDOWS_POSIX_H
#define TOCSIN_TESTS_WINDOWS_POSIX_H

#include <io.h>
#include <stdio.h>
#include <sys/stat.h>

#define mkdir(path, mode) mkdir(path)
#define rename rename_over

int rename_over(const char *from, const char *to);
char *mkdtemp(char *pattern);
char *strsep(char **rest, const char *separators);
int symlink(const char *target, const char *path);
int setenv(const char *name, const char *value, int overwrite);

#endif
