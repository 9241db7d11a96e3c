/* Each runs the tests of one folder of src/engine, and returns how many failed. */
#ifndef TOCSIN_TESTS_ENGINE_MODULES_H
#define TOCSIN_TESTS_ENGINE_MODULES_H

int test_common(void);
int test_names(void);
int test_space(void);
int test_voices(void);
int test_sounds(void);
int test_music(void);

#endif
