/* Runs one `c fragment` of the docs, with the sources that the arguments name. */
#include <tocsin/load.h>

void docs_fragment(tocsin_engine *engine);

int main(int argc, char **argv) {
    tocsin_engine *engine = NULL;
    if (tocsin_create(NULL, &engine) != TOCSIN_OK)
        return 1;
    for (int i = 1; i < argc; i++)
        tocsin_load(engine, argv[i]);
    docs_fragment(engine);
    tocsin_update(engine);
    tocsin_destroy(engine);
    return 0;
}
