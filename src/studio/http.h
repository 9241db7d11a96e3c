/* An HTTP server on 127.0.0.1 that hands over whole requests, each on a thread of its own. */
#ifndef TOCSIN_STUDIO_HTTP_H
#define TOCSIN_STUDIO_HTTP_H

#include "tocsin/base.h"

#define TOCSIN_HTTP_MOST_CONNECTIONS 64
#define TOCSIN_HTTP_MOST_BODY_BYTES (64 << 10)

typedef struct tocsin_http_request {
    const char *method, *path;
    const char *host, *origin; /* these two may be NULL */
    const char *body;          /* ends with a NUL; NULL if it is too long */
    struct MHD_Connection *connection;
} tocsin_http_request;

/* Must not move while it runs. All zeroes is one that has not started. */
typedef struct tocsin_http_server {
    bool (*serve)(void *user, const tocsin_http_request *request); /* returns what tocsin_http_respond did */
    void *user;
    struct MHD_Daemon *daemon;
} tocsin_http_server;

/* Listens on `port`, or on any that is free for 0. Returns the port, or 0 if it cannot. */
uint16_t tocsin_http_start(tocsin_http_server *server, uint16_t port);
/* Waits for the requests that are being served. */
void tocsin_http_stop(tocsin_http_server *server);

typedef struct tocsin_http_header {
    const char *name, *value;
} tocsin_http_header;

/* `headers` ends with one that has no name. All is copied. False with no memory. */
bool tocsin_http_respond(const tocsin_http_request *request, unsigned status, const tocsin_http_header *headers,
                         const void *data, size_t bytes);

#endif
