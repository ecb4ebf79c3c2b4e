# nanobind gives Apple's linker a file of the symbols that Python supplies. zig's cannot read one.
cmake_language(DEFER CALL set_property TARGET _native PROPERTY LINK_OPTIONS -Wl,-undefined,dynamic_lookup)
