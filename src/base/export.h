/* For the private symbols that libtocsin exports to Tocsin's other libraries: see cmake/private_exports.txt. */
#ifndef TOCSIN_BASE_EXPORT_H
#define TOCSIN_BASE_EXPORT_H

/* Marks the declaration of such data. A function needs no mark, but Visual Studio imports data only when told to. */
#if defined(_WIN32) && defined(TOCSIN_IMPORTS_PRIVATE)
#define TOCSIN_SHARED_DATA __declspec(dllimport)
#else
#define TOCSIN_SHARED_DATA
#endif

#endif
