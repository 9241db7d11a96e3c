#include "loading/loading.h"

#include "loading/reloader.h"

void tocsin_loading_init(tocsin_loading *loading, const tocsin_context *context, bool has_threads) {
    *loading = (tocsin_loading){.context = context, .has_threads = has_threads};
}

void tocsin_loading_destroy(tocsin_loading *loading) {
    tocsin_loading_set_live_reload(loading, NULL, false);
}

tocsin_result tocsin_loading_set_live_reload(tocsin_loading *loading, tocsin_bank *current, bool on) {
    if (on && !loading->reloader)
        return tocsin_reloader_start(loading->context, loading->has_threads, current, &loading->reloader);
    if (!on && loading->reloader) {
        tocsin_reloader_stop(loading->reloader);
        loading->reloader = NULL;
    }
    return TOCSIN_OK;
}

tocsin_bank *tocsin_loading_poll(tocsin_loading *loading, tocsin_bank *current) {
    return loading->reloader ? tocsin_reloader_poll(loading->reloader, loading->context, current) : NULL;
}

void tocsin_loading_release_bank(tocsin_loading *loading, tocsin_bank *bank) {
    (void)loading;
    tocsin_bank_release(bank);
}
