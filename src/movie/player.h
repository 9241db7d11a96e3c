/* What a sequence needs of a movie beyond the public calls. */
#ifndef TOCSIN_MOVIE_PLAYER_H
#define TOCSIN_MOVIE_PLAYER_H

#include "tocsin/movie.h"

/* As tocsin_movie_open, but a file that `may_be_missing` gives TOCSIN_ERROR_NOT_FOUND with no report. */
tocsin_result tocsin_movie_find(tocsin_engine *engine, const char *path, const tocsin_movie_desc *desc,
                                bool may_be_missing, tocsin_movie **movie);

/* The movie time at which the final picture has had its turn; infinity until that one has been reached. */
double tocsin_movie_pictures_end_seconds(const tocsin_movie *movie);

#endif
