# Four modules are linked from the same objects. `core` has every call. `starter` has those of a page's first result,
# and `database-starter` adds PostgreSQL and MySQL to that. `histories` only checks recorded histories, for a command
# line that would otherwise spend longer on starting than on most checks.
add_library(glue OBJECT glue.cpp)
target_link_libraries(glue PUBLIC api embind)

add_link_options(
  -fwasm-exceptions -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT) # No eval, so that a strict content security policy is enough.
set(CMAKE_EXECUTABLE_SUFFIX .mjs)

function(fast_module name)
  add_executable(${name} strings.cpp ${ARGN})
  target_compile_options(${name} PRIVATE -O2)
  target_link_libraries(${name} PRIVATE glue)
  target_link_options(${name} PRIVATE
    -O3 -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
    # Each growth costs a garbage collection, and pages that are never touched cost nothing.
    -sMEMORY_GROWTH_GEOMETRIC_STEP=1 -sMEMORY_GROWTH_GEOMETRIC_CAP=256MB
    # What -Oz left undone, with the limits of -O3: inline calls, turn loops, and copy small structs in place.
    -Wl,-mllvm,-inline-threshold=325 -Wl,-mllvm,-enable-loop-header-duplication
    -Wl,-mllvm,-max-store-memcpy-Os=8 -Wl,-mllvm,-max-store-memmove-Os=8 -Wl,-mllvm,-max-store-memset-Os=8
    -Wl,--lto-O3)
endfunction()

fast_module(core)
target_link_libraries(core PRIVATE later_calls)
target_link_options(core PRIVATE -sENVIRONMENT=web,worker,node)

fast_module(histories only_histories.cpp no_databases.cpp no_definitions.cpp)
target_link_options(histories PRIVATE
  -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm
  # V8 compiles a function when it is first called. So a large one is not inlined, in case it never is.
  -Wl,-mllvm,-inline-max-stacksize=16 -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40)

function(starter name)
  add_executable(${name} no_later_calls.cpp no_definitions.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE glue)
  target_link_options(${name} PRIVATE
    -Oz -sENVIRONMENT=web,worker -sMALLOC=emmalloc -sMAXIMUM_MEMORY=256MB -sSTACK_SIZE=1MB -sINITIAL_HEAP=128KB
    # Small functions compress better than large ones, so one is not inlined merely for having a single caller. This
    # threshold cancels LLVM's bonus for that.
    -Wl,-mllvm,-inline-threshold=-14900
    # Sorting by name puts the instances of a template side by side, where they compress well.
    --emit-symbol-map -sBINARYEN_EXTRA_PASSES=reorder-functions-by-name,--one-caller-inline-max-function-size=20)
endfunction()

starter(starter no_databases.cpp)
starter(database-starter)
