# cmake -DFROM=FILE -DTO=FILE -P bytes.cmake writes a file's bytes as the elements of a C array.
file(READ ${FROM} digits HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
file(WRITE ${TO} "${bytes}\n")
