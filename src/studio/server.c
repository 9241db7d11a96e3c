/* Who may ask, and what answers. */
#ifdef _WIN32
#define _CRT_RAND_S
#endif

#include "studio/page.h"
#include "studio/query.h"

#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#include <sys/random.h>
#endif

typedef struct route {
    const char *name;
    bool (*answer)(tocsin_query *query);
    bool locks;
} route;

static const route routes[] = {
#define ROUTE(name, locks) {#name, tocsin_route_##name, locks},
#include "studio/routes.def"
#undef ROUTE
};

static bool respond(const tocsin_http_request *request, unsigned status, const char *type, const void *data,
                    size_t bytes) {
    static const char policy[] = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                                 "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                                 "require-trusted-types-for 'script'";
    char content_type[64];
    snprintf(content_type, sizeof content_type, "%s; charset=utf-8", type);
    const tocsin_http_header headers[] = {
        {"Content-Type", content_type},
        {"Cache-Control", "no-store"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Content-Security-Policy", policy},
        {0},
    };
    return tocsin_http_respond(request, status, headers, data, bytes);
}

/* Names of files, and messages that quote them or are cut short, need not be valid UTF-8, and cJSON does not check. */
static bool respond_text(const tocsin_http_request *request, unsigned status, const char *type, const char *text) {
    const size_t bytes = tocsin_copy_valid_utf8(NULL, 0, text);
    char *valid = tocsin_allocate(NULL, bytes + 1, 1);
    if (!valid)
        return false;
    tocsin_copy_valid_utf8(valid, bytes + 1, text);
    const bool responded = respond(request, status, type, valid, bytes);
    tocsin_free(NULL, valid);
    return responded;
}

static bool refuse(const tocsin_http_request *request, unsigned status, const char *cause) {
    return respond_text(request, status, "text/plain", cause);
}

/* Another name for this address is another site's, which has pointed its DNS here. */
static bool is_own_host(const tocsin_studio *studio, const char *host) {
    char numeric[32], named[32];
    snprintf(numeric, sizeof numeric, "127.0.0.1:%d", studio->port);
    snprintf(named, sizeof named, "localhost:%d", studio->port);
    return host && (strcmp(host, numeric) == 0 || strcmp(host, named) == 0);
}

static bool is_own_origin(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return !origin || (strncmp(origin, scheme, strlen(scheme)) == 0 && strcmp(origin + strlen(scheme), host) == 0);
}

/* What follows "/TOKEN/", or NULL. It takes as long wherever a guess goes wrong. */
static const char *after_token(const tocsin_studio *studio, const char *path) {
    if (!path || strlen(path) < TOCSIN_STUDIO_TOKEN_LENGTH + 2)
        return NULL;
    unsigned differs = (path[0] != '/') | (path[TOCSIN_STUDIO_TOKEN_LENGTH + 1] != '/');
    for (size_t i = 0; i < TOCSIN_STUDIO_TOKEN_LENGTH; i++)
        differs |= (unsigned char)(path[i + 1] ^ studio->token[i]);
    return differs ? NULL : path + TOCSIN_STUDIO_TOKEN_LENGTH + 2;
}

/* CMakeLists.txt embeds files of these four kinds. */
static const char *type_of(const char *name) {
    const char *extension = strrchr(name, '.');
    return strcmp(extension, ".js") == 0    ? "text/javascript"
           : strcmp(extension, ".css") == 0 ? "text/css"
           : strcmp(extension, ".svg") == 0 ? "image/svg+xml"
                                            : "text/html";
}

static bool serve_file(const tocsin_http_request *request, const char *name) {
    for (const tocsin_page_file *file = tocsin_page_files; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return respond(request, 200, type_of(file->name), file->data, file->bytes);
    return refuse(request, 404, "there is no such page");
}

/* The locks are let go before the reply is sent, so that a slow browser holds up no other. */
static bool serve_route(tocsin_studio *studio, const tocsin_http_request *request, const route *found,
                        const cJSON *given) {
    tocsin_query query = {studio, found->locks ? &studio->editor : NULL, NULL, given, cJSON_CreateObject(), {0}};
    if (found->locks)
        tocsin_mutex_lock(&studio->editor_lock);
    /* An edit speaks of the files as the page last saw them, so it is noted first, and meets what has changed after. */
    if (found->locks && found->answer != tocsin_route_edit && found->answer != tocsin_route_edit_cue &&
        found->answer != tocsin_route_choose)
        tocsin_editor_catch_up(studio);
    query.bank = tocsin_studio_bank(studio);
    const bool is_granted = found->answer(&query);
    if (found->locks)
        tocsin_mutex_unlock(&studio->editor_lock);
    tocsin_bank_release(query.bank);
    char *text = is_granted ? cJSON_PrintUnformatted(query.reply) : NULL;
    cJSON_Delete(query.reply);
    const bool responded = text         ? respond_text(request, 200, "application/json", text)
                           : is_granted ? refuse(request, 500, "out of memory")
                                        : refuse(request, 422, query.failure.message);
    cJSON_free(text);
    return responded;
}

static bool serve_api(tocsin_studio *studio, const tocsin_http_request *request, const char *name) {
    const route *found = NULL;
    for (size_t i = 0; i < TOCSIN_COUNT(routes); i++)
        found = strcmp(routes[i].name, name) == 0 ? &routes[i] : found;
    if (!found)
        return refuse(request, 404, "there is no such request");
    if (!request->body)
        return refuse(request, 413, "a request is 64 KB at most");
    tocsin_mutex_lock(&studio->parser_lock);
    cJSON *given = cJSON_Parse(request->body);
    tocsin_mutex_unlock(&studio->parser_lock);
    const bool responded = cJSON_IsObject(given) ? serve_route(studio, request, found, given)
                                                 : refuse(request, 400, "a request is a JSON object");
    cJSON_Delete(given);
    return responded;
}

static bool serve(void *user, const tocsin_http_request *request) {
    tocsin_studio *studio = user;
    if (!TOCSIN_LOAD(&studio->is_serving) || !is_own_host(studio, request->host) ||
        !is_own_origin(request->origin, request->host))
        return refuse(request, 403, "the studio answers only its own page");
    const char *name = after_token(studio, request->path);
    if (!name)
        return refuse(request, 403, "open the whole address that the studio printed: it is new at each start");
    if (strcmp(request->method, "GET") == 0)
        return serve_file(request, name);
    if (strcmp(request->method, "POST") == 0 && strncmp(name, "api/", 4) == 0)
        return serve_api(studio, request, name + 4);
    return refuse(request, 405, "that method is not allowed here");
}

static bool draw_token(char token[TOCSIN_STUDIO_TOKEN_LENGTH + 1]) {
    unsigned words[TOCSIN_STUDIO_TOKEN_LENGTH / 8] = {0};
    for (size_t i = 0; i < TOCSIN_COUNT(words); i++) {
#ifdef _WIN32
        if (rand_s(&words[i]) != 0)
#else
        if (getentropy(&words[i], sizeof words[i]) != 0)
#endif
            return false;
        snprintf(token + 8 * i, 9, "%08x", words[i]);
    }
    return true;
}

bool tocsin_server_start(tocsin_studio *studio, uint16_t port, tocsin_failure *failure) {
    if (!draw_token(studio->token)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the system gives no random numbers for the studio's address");
        return false;
    }
    studio->server = (tocsin_http_server){.serve = serve, .user = studio};
    studio->port = tocsin_http_start(&studio->server, port);
    if (!studio->port) {
        tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the studio cannot listen on 127.0.0.1:%u: the port may be in use",
                           (unsigned)port);
        return false;
    }
    snprintf(studio->address, sizeof studio->address, "http://127.0.0.1:%d/%s/", studio->port, studio->token);
    TOCSIN_STORE(&studio->is_serving, true);
    return true;
}
