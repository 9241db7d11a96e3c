/* HTTP: who may ask, and what answers. CivetWeb is given no folder, so all that it serves passes through here. */
#ifdef _WIN32
#define _CRT_RAND_S
#endif

#include "studio/page.h"
#include "studio/query.h"

#include <civetweb.h>
#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#include <sys/random.h>
#endif

#define QUOTED(text) #text
#define SPELT(number) QUOTED(number)

enum {
    MOST_BODY_BYTES = 64 << 10,
    KNOCK_MS = 10,
};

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

static int respond(struct mg_connection *connection, int status, const char *type, const void *data, size_t bytes) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %lu\r\nConnection: close\r\n"
              "Cache-Control: no-store\r\nReferrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
              "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
              "require-trusted-types-for 'script'\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, (unsigned long)bytes);
    mg_write(connection, data, bytes);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *cause) {
    return respond(connection, status, "text/plain", cause, strlen(cause));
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

static int serve_file(struct mg_connection *connection, const char *name) {
    for (const tocsin_page_file *file = tocsin_page_files; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return respond(connection, 200, mg_get_builtin_mime_type(file->name), file->data, file->bytes);
    return refuse(connection, 404, "there is no such page");
}

static cJSON *read_body(struct mg_connection *connection, size_t bytes) {
    char *body = tocsin_allocate(NULL, bytes + 1, 1);
    size_t done = 0;
    for (int count = 1; body && done < bytes && count > 0; done += count > 0 ? (size_t)count : 0)
        count = mg_read(connection, body + done, bytes - done);
    /* cJSON keeps where its last parse failed in a global. */
    struct mg_context *server = mg_get_context(connection);
    mg_lock_context(server);
    cJSON *given = body && done == bytes ? cJSON_Parse(body) : NULL;
    mg_unlock_context(server);
    tocsin_free(NULL, body);
    return given;
}

/* The locks are let go before the reply is sent, so that a slow browser holds up no other. */
static int serve_route(tocsin_studio *studio, struct mg_connection *connection, const route *found,
                       const cJSON *given) {
    tocsin_query query = {studio, found->locks ? &studio->editor : NULL, NULL, given, cJSON_CreateObject(), {0}};
    if (found->locks)
        tocsin_mutex_lock(&studio->editor_lock);
    query.bank = tocsin_studio_bank(studio);
    const bool is_granted = found->answer(&query);
    if (found->locks)
        tocsin_mutex_unlock(&studio->editor_lock);
    tocsin_bank_release(query.bank);
    char *text = is_granted ? cJSON_PrintUnformatted(query.reply) : NULL;
    cJSON_Delete(query.reply);
    const int status = text         ? respond(connection, 200, "application/json", text, strlen(text))
                       : is_granted ? refuse(connection, 500, "out of memory")
                                    : refuse(connection, 422, query.failure.message);
    cJSON_free(text);
    return status;
}

static int serve_api(tocsin_studio *studio, struct mg_connection *connection, const char *name) {
    const route *found = NULL;
    for (size_t i = 0; i < TOCSIN_COUNT(routes); i++)
        found = strcmp(routes[i].name, name) == 0 ? &routes[i] : found;
    const long long bytes = mg_get_request_info(connection)->content_length;
    if (!found)
        return refuse(connection, 404, "there is no such request");
    if (bytes > MOST_BODY_BYTES)
        return refuse(connection, 413, "a request is 64 KB at most");
    cJSON *given = bytes > 0 ? read_body(connection, (size_t)bytes) : NULL;
    const int status = cJSON_IsObject(given) ? serve_route(studio, connection, found, given)
                                             : refuse(connection, 400, "a request is a JSON object of a stated length");
    cJSON_Delete(given);
    return status;
}

static int serve(struct mg_connection *connection) {
    const struct mg_request_info *request = mg_get_request_info(connection);
    tocsin_studio *studio = request->user_data;
    const char *host = mg_get_header(connection, "Host");
    if (!TOCSIN_LOAD(&studio->is_serving) || !is_own_host(studio, host) ||
        !is_own_origin(mg_get_header(connection, "Origin"), host))
        return refuse(connection, 403, "the studio answers only its own page");
    const char *name = after_token(studio, request->local_uri);
    if (!name)
        return refuse(connection, 403, "open the whole address that the studio printed: it is new at each start");
    if (strcmp(request->request_method, "GET") == 0)
        return serve_file(connection, name);
    if (strcmp(request->request_method, "POST") == 0 && strncmp(name, "api/", 4) == 0)
        return serve_api(studio, connection, name + 4);
    return refuse(connection, 405, "that method is not allowed here");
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
    char listening[32];
    snprintf(listening, sizeof listening, "127.0.0.1:%u", (unsigned)port);
    const char *options[] = {
        "listening_ports", listening, "num_threads", SPELT(TOCSIN_STUDIO_THREADS), "request_timeout_ms", "3000",
        "tcp_nodelay",     "1",       NULL};
    const struct mg_callbacks callbacks = {.begin_request = serve};
    mg_init_library(0);
    studio->server = mg_start(&callbacks, studio, options);
    struct mg_server_port opened = {0};
    if (!studio->server)
        mg_exit_library();
    if (!studio->server || mg_get_server_ports(studio->server, 1, &opened) != 1) {
        tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the studio cannot listen on %s: the port may be in use",
                           listening);
        return false;
    }
    studio->port = opened.port;
    snprintf(studio->address, sizeof studio->address, "http://127.0.0.1:%d/%s/", studio->port, studio->token);
    TOCSIN_STORE(&studio->is_serving, true);
    return true;
}

typedef struct knocking {
    int port;
    TOCSIN_ATOMIC(bool) is_over;
} knocking;

/* CivetWeb looks for the order to stop only when a connection comes, or after two seconds. */
static void knock(void *argument) {
    knocking *job = argument;
    for (tocsin_sleep_ms(KNOCK_MS); !TOCSIN_LOAD(&job->is_over); tocsin_sleep_ms(KNOCK_MS)) {
        char cause[128];
        struct mg_connection *connection = mg_connect_client("127.0.0.1", job->port, 0, cause, sizeof cause);
        if (!connection)
            return;
        mg_close_connection(connection);
    }
}

void tocsin_server_stop(tocsin_studio *studio) {
    if (!studio->server)
        return;
    knocking job = {.port = studio->port};
    tocsin_thread knocker;
    const bool knocks = tocsin_thread_start(&knocker, knock, &job);
    mg_stop(studio->server);
    TOCSIN_STORE(&job.is_over, true);
    if (knocks)
        tocsin_thread_join(&knocker);
    mg_exit_library();
}
