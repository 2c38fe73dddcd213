scoria_library(scoria_frontend LINKS xxhash ${CMAKE_DL_LIBS})
