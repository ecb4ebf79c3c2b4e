# The command as users run it, and through it every file format.

find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(file ${tests})
  cmake_path(GET file STEM name)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "SPRAT_COMMAND=$<TARGET_FILE:sprat_command>;PYTHONDONTWRITEBYTECODE=1")
endforeach()

# pytest exits with 5 when the whole file is skipped, as this one is without its folder.
set_tests_properties(cli_public_files PROPERTIES SKIP_RETURN_CODE 5)
