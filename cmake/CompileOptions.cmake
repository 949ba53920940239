# Gives `target` the options that all of the project's own code is built with.
function(tessera_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE
    # A fused multiply-add rounds once, not twice, so it would make pixels depend on the processor.
    -ffp-contract=off -fno-fast-math -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow
    # Designated initialisers leave members at their defaults on purpose.
    -Wno-missing-field-initializers
    $<$<BOOL:${TESSERA_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
