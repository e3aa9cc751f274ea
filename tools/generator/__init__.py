"""Turns src/registry.txt into plain C, C++ and OpenCL C. Each module writes one part of the
project, and has a function `files` that gives the text of each file by its path."""
