#include "studio/http.h"

#include "base/memory.h"
#include "base/thread.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#include <netinet/in.h>
#endif

#define MOST_IDLE_SECONDS 3U

typedef struct upload {
    bool is_too_long;
    size_t bytes;
    char body[TOCSIN_HTTP_MOST_BODY_BYTES + 1];
} upload;

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* The library calls this once with the headers, once for each piece of the body, and once more at its end. */
static enum MHD_Result receive(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                               const char *version, const char *piece, size_t *piece_bytes, void **state) {
    (void)version;
    upload *received = *state;
    if (!received) {
        *state = received = tocsin_allocate(NULL, 1, sizeof *received);
        if (!received)
            return MHD_NO;
        const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
        received->is_too_long = length && strtoull(length, NULL, 10) > TOCSIN_HTTP_MOST_BODY_BYTES;
        if (!received->is_too_long)
            return MHD_YES;
    } else if (*piece_bytes) {
        received->is_too_long |= *piece_bytes > TOCSIN_HTTP_MOST_BODY_BYTES - received->bytes;
        if (!received->is_too_long) {
            memcpy(received->body + received->bytes, piece, *piece_bytes);
            received->bytes += *piece_bytes;
        }
        *piece_bytes = 0;
        return MHD_YES;
    }
    const tocsin_http_server *server = user;
    const tocsin_http_request request = {.method = method,
                                         .path = path,
                                         .host = header(connection, MHD_HTTP_HEADER_HOST),
                                         .origin = header(connection, MHD_HTTP_HEADER_ORIGIN),
                                         .body = received->is_too_long ? NULL : received->body,
                                         .connection = connection};
    return server->serve(server->user, &request) ? MHD_YES : MHD_NO;
}

static void forget(void *user, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode why) {
    (void)user, (void)connection, (void)why;
    tocsin_free(NULL, *state);
    *state = NULL;
}

uint16_t tocsin_http_start(tocsin_http_server *server, uint16_t port) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    /* With MHD_USE_ITC a stop is noticed at once. */
    const unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_SOCK_ADDR, 0, (void *)&address},
        {MHD_OPTION_THREAD_STACK_SIZE, (intptr_t)tocsin_thread_stack_bytes(), NULL},
        {MHD_OPTION_CONNECTION_LIMIT, TOCSIN_HTTP_MOST_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, MOST_IDLE_SECONDS, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)forget, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    server->daemon =
        MHD_start_daemon(flags, port, NULL, NULL, receive, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    const union MHD_DaemonInfo *info =
        server->daemon ? MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT) : NULL;
    return info ? info->port : 0;
}

void tocsin_http_stop(tocsin_http_server *server) {
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    server->daemon = NULL;
}

bool tocsin_http_respond(const tocsin_http_request *request, unsigned status, const tocsin_http_header *headers,
                         const void *data, size_t bytes) {
    struct MHD_Response *response = MHD_create_response_from_buffer(bytes, (void *)data, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return false;
    /* A connection that stayed open would keep its thread. */
    bool is_whole = MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close") == MHD_YES;
    for (; headers->name && is_whole; headers++)
        is_whole = MHD_add_response_header(response, headers->name, headers->value) == MHD_YES;
    const bool is_queued = is_whole && MHD_queue_response(request->connection, status, response) == MHD_YES;
    MHD_destroy_response(response);
    return is_queued;
}
