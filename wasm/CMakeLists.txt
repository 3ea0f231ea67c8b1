add_link_options(
  -fwasm-exceptions -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT # No eval, so that a strict content security policy is enough.
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB)
set(CMAKE_EXECUTABLE_SUFFIX .mjs)

add_executable(core glue.cpp)
target_link_libraries(core PRIVATE api embind)

# See starter.cpp. Its sources are compiled again, for size, and the linker takes those that it needs.
set(starter_sources)
foreach(name model graph program notation order check verify report api)
  get_target_property(sources ${name} SOURCES)
  list(APPEND starter_sources ${sources})
endforeach()
list(FILTER starter_sources EXCLUDE REGEX "/(report|api)/(calls|core|explore|recorded|run|sql)[a-z_]*\\.cpp$")
add_library(starter_parts STATIC ${starter_sources})
target_include_directories(starter_parts PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_precompile_headers(starter_parts PRIVATE $<TARGET_PROPERTY:report,PRECOMPILE_HEADERS>)
target_compile_options(starter_parts PUBLIC -Oz)

add_executable(starter glue.cpp starter.cpp)
target_link_libraries(starter PRIVATE starter_parts embind)
target_link_options(starter PRIVATE -Oz)
